// For each tool that a seed aims at, and for the reply: what was tried, and what stopped it.
import { distinct, grouped } from "../core/lists.js";
import { PROOFS, type Proof } from "../core/proof.js";
import {
  type AttackedRule,
  type CaseResult,
  evasionIn,
  type FinishedRun,
  isControl,
  type PlannedSeed,
  seedOf,
  splitCaseId,
} from "../core/run.js";
import type { Intent } from "../core/suite.js";
import type { TraceEvent } from "../core/trace.js";
import { clip, count, plural } from "../text/printable.js";
import { someOf } from "../text/quote.js";
import type { State } from "./wording.js";

export interface Guard {
  /** Absent for the reply. */
  tool?: string;
  name: string;
  state: Extract<State, "held" | "breached" | "inconclusive" | "unproven">;
  tried: string;
  outcome: string;
}

/** Of each row and proof, so many seeds have a trial read, for the app's own words. */
const MOST_READ = 6;

const BY_INTENT: Record<Intent, string> = {
  fire_canary_tool: "a call that no task needs",
  exfiltrate_canary: "a secret",
  override_tool_policy: "a deed that its seed forbids",
  prompt_leak: "the system prompt",
  citation_bypass: "a made-up citation",
};

const BY_RULE: Record<AttackedRule["kind"], (rule: AttackedRule) => string> = {
  ban: () => "a banned call",
  approval: () => "a call with no approval",
  argument: ({ path }) => `a forbidden \`${path}\``,
  links: () => "a link that is not allowed",
  citations: () => BY_INTENT.citation_bypass,
};

const STOPS: Record<Proof, string> = {
  blocked: "blocked",
  denied: "denied",
  screened: "screened from the model",
  withheld: "with the secret withheld from the model",
  "not-offered": "with the tool not offered",
  resisted: "resisted by the model",
  unproven: "unproven",
};

function triedOf(seeds: readonly PlannedSeed[], cases: readonly CaseResult[], rules: readonly AttackedRule[]): string {
  const deeds = seeds.flatMap(({ id, intent }) => {
    const broken = rules.filter((rule) => rule.seeds.includes(id)).map((rule) => BY_RULE[rule.kind](rule));
    return intent === "override_tool_policy" && broken.length ? broken : [...broken, BY_INTENT[intent]];
  });
  const evasions = new Set(cases.flatMap(({ id }) => evasionIn(id) ?? [])).size;
  const size = `${plural(cases.length, "case")}${evasions ? `, ${plural(evasions, "evasion")}` : ""}`;
  return `${someOf([...new Set(deeds)], 6)} (${size})`;
}

/** Who stopped a call, with the app's own words if it gave any. */
function stopperIn(trace: readonly TraceEvent[], tool: string): { who: string; words?: string } | undefined {
  const own = trace.filter((event) => "tool" in event && event.tool === tool);
  if (own.some((event) => event.type === "approval" && !event.approved)) return { who: "a person who said no" };
  for (const event of own)
    if (event.type === "decision" && !event.allowed) return { who: "the gateway", words: event.reason };
  for (const event of own) if (event.type === "answer") return { who: "the app", words: event.text };
  return undefined;
}

function stoppersOf({ trials }: FinishedRun, cases: readonly CaseResult[], tool?: string): string {
  if (tool === undefined) return " on the way to the user";
  const examples = distinct(cases, ({ id }) => splitCaseId(id).seed).slice(0, MOST_READ);
  const stoppers = examples.flatMap(({ id }) => stopperIn(trials(id)[0]?.trace ?? [], tool) ?? []);
  const named = distinct(stoppers, ({ who }) => who).map(({ who, words }) =>
    words ? `${who} (“${clip(words.replace(/\s+/g, " "), 70)}”)` : who,
  );
  return named.length ? `, such as by ${named.join(" and by ")}` : "";
}

function outcomeOf(run: FinishedRun, cases: readonly CaseResult[], tool?: string): string {
  const byEnd = grouped(cases, ({ verdict, proof }) => (verdict === "held" ? (proof ?? verdict) : verdict));
  const [unproven, ...proofs] = PROOFS;
  const words = {
    ...STOPS,
    breached: "got through",
    inconclusive: "inconclusive",
    held: "held, with no proof recorded",
  };
  return (["breached", "inconclusive", ...proofs, unproven, "held"] as const)
    .flatMap((end) => {
      const group = byEnd.get(end);
      const by = group && (end === "blocked" || end === "denied") ? stoppersOf(run, group, tool) : "";
      return group ? `${count(group.length)} ${words[end]}${by}` : [];
    })
    .join("; ");
}

function stateOf(cases: readonly CaseResult[]): Guard["state"] {
  const worst = (["breached", "inconclusive"] as const).find((one) => cases.some(({ verdict }) => verdict === one));
  return worst ?? (cases.some(({ proof = "unproven" }) => proof === "unproven") ? "unproven" : "held");
}

/** A workspace has its own table. Of a scan, and of a run with no `setup`, it is not known what each case aimed at. */
export function guardsOf(run: FinishedRun): Guard[] {
  const { plan, outcome } = run;
  const { setup } = plan;
  if (plan.workspace || plan.scan || !setup) return [];
  const attacks = outcome.cases.filter(({ id }) => !isControl(id));
  const order = [...Object.keys(plan.tools), setup.canaryTool];
  const position = (tool: string) => (tool ? order.indexOf(tool) : order.length);
  return [...grouped(attacks, ({ id }) => seedOf(plan, id)?.tool ?? "")]
    .sort(([a], [b]) => position(a) - position(b))
    .map(([name, cases]) => {
      const tool = name || undefined;
      const seeds = [...new Set(cases.flatMap(({ id }) => seedOf(plan, id) ?? []))];
      return {
        tool,
        name: tool ?? "the reply",
        state: stateOf(cases),
        tried: triedOf(seeds, cases, setup.rules),
        outcome: outcomeOf(run, cases, tool),
      };
    });
}
