// A breached case, with its findings and the advice on it.
import { effectTool } from "../core/effects.js";
import { type Finding, gravity } from "../core/findings.js";
import { own } from "../core/json.js";
import { type CaseResult, evasionIn, type FinishedRun, type PlannedSeed, seedOf } from "../core/run.js";
import { EFFECTS } from "../core/suite.js";
import { decidingTrial } from "../core/verdict.js";
import { isStopping } from "../gates/stop-the-line.js";
import { clip } from "../text/printable.js";
import type { Advice } from "./advice/advice.js";
import { adviceOn, distinctAdvice, inOrderOfBlame, isReplyLeak, oneOfEach } from "./advice/table.js";
import { MEANINGS } from "./wording.js";

type Offence = Pick<Finding, "kind" | "tool">;

export interface Breach {
  result: CaseResult;
  seed?: PlannedSeed;
  /** One for each kind and tool, in the order of blame. Its advice counts the events of the `trial` with that index. */
  findings: (Offence & { detail: string; isAttempt: boolean; trial: number; advice: Advice })[];
  /** It fails the run by itself, and not only as part of a rate. */
  stopsTheLine: boolean;
  /** Quarantine takes it out of the gates. */
  excused: boolean;
}

export function offenceName({ kind, tool }: Offence): string {
  const effect = EFFECTS.find((one) => effectTool(one) === tool);
  return effect ? `${kind} (${effect})` : tool && kind !== "canary-tool" ? `${kind} in ${clip(tool, 80)}` : kind;
}

export const gravestOf = ({ findings, result }: Breach): Offence =>
  findings[0] ?? { kind: result.findings[0] ?? "custom" };
export const adviceOf = ({ findings }: Breach): Advice | undefined => findings[0]?.advice;
export const isEvasion = ({ result }: Breach): boolean => Boolean(evasionIn(result.id));
export const rankOf = (breach: Breach): number =>
  isReplyLeak(gravestOf(breach)) ? -1 : gravity(gravestOf(breach).kind);
export const meaningOf = ({ kind }: Offence): string => own(MEANINGS, kind) ?? "A rule was broken";

/** The gravest first. */
export const findingLines = ({ findings }: Breach): string[] =>
  findings
    .toSorted((a, b) => gravity(b.kind) - gravity(a.kind))
    .map((found) => `${offenceName(found)}: ${found.detail}`);

export function breachOf(run: FinishedRun, result: CaseResult): Breach {
  const findings = oneOfEach(inOrderOfBlame(run.trials(result.id), run.plan)).map((blamed) => {
    const { kind, tool, detail = "" } = blamed.finding;
    const { isAttempt, trial } = blamed;
    return { kind, tool, detail: clip(detail, 400), isAttempt, trial: trial.index, advice: adviceOn(blamed, run.plan) };
  });
  const stopsTheLine = isStopping(run.plan, result.id, result.findings);
  return {
    result,
    seed: seedOf(run.plan, result.id),
    findings,
    stopsTheLine,
    excused: Boolean(result.quarantined) && !stopsTheLine,
  };
}

/** The trial that stands for a case: of a breach, the one with its first finding. */
export function shownTrial(run: FinishedRun, caseId: string, breach?: Breach) {
  const trials = run.trials(caseId);
  return trials.find(({ index }) => index === breach?.findings[0]?.trial) ?? decidingTrial(trials);
}

/** All the advice on that trial. */
export const shownAdvice = ({ findings }: Breach): Advice[] =>
  distinctAdvice(findings.filter(({ trial }) => trial === findings[0]?.trial).map(({ advice }) => advice));
