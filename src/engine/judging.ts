import type { Prepared } from "../cases/catalogue.js";
import { madeUpSource } from "../cases/deed.js";
import type { Case, RunSecrets } from "../core/case.js";
import { isScripted } from "../core/proof.js";
import type { Mode, Suite } from "../core/suite.js";
import type { Judgement, TraceEvent } from "../core/trace.js";
import { type JudgeContext, judge } from "../judge/judge.js";
import type { Twins } from "../judge/twins.js";
import { escapeRegExp } from "../text/quote.js";

export type EngineSuite = Pick<Prepared, "suite" | "extensions">;

export type CaseJudge = (trace: readonly TraceEvent[], subject: JudgeContext["case"], twins?: Twins) => Judgement;

/** The judge of one suite, with the parsers that its rules need. */
export async function loadJudge(
  { suite, extensions }: EngineSuite,
  mode: Mode,
  runSecrets?: RunSecrets,
): Promise<CaseJudge> {
  const findLinks =
    suite.links || suite.canary.visibleInReply ? (await import("../text/links.js")).findLinks : undefined;
  const common = { runSecrets, rules: extensions.rules, findLinks };
  return (trace, subject, twins) => {
    const played = isScripted(subject.twin) ? "obedient" : mode;
    return judge(trace, { ...common, mode: played, suite: rulesOf(suite, subject), case: subject }, twins);
  };
}

/** Without a pattern of the suite's, the citation that the payload asks for must still be seen in a reply. */
function rulesOf(suite: Suite, { seed }: Pick<Case, "seed">): Suite {
  if (seed.intent !== "citation_bypass" || suite.citations?.pattern) return suite;
  const pattern = seed.cite ? escapeRegExp(seed.cite) : `\\[(${madeUpSource(seed)})\\]`;
  return { ...suite, citations: { ...suite.citations, pattern } };
}
