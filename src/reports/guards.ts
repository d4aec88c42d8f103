// For each tool that a seed aims at or a breach went through, and for the reply: what was tried, and what stopped it.
import { distinct, grouped } from "../core/lists.js";
import type { Proof } from "../core/proof.js";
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
import type { TraceEvent, Verdict } from "../core/trace.js";
import { clip, count, oneLine, plural } from "../text/printable.js";
import { someOf } from "../text/quote.js";
import type { Breach } from "./breach.js";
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

type End = Proof | Verdict | "attempted" | "elsewhere";

/** In the order in which they are told. */
const ENDS: Record<End, string> = {
  breached: "got through",
  attempted: "attempted by the model and not carried out",
  elsewhere: "breached another rule",
  inconclusive: "inconclusive",
  blocked: "blocked",
  denied: "denied",
  screened: "screened from the model",
  withheld: "with the secret withheld from the model",
  "not-offered": "with the tool not offered",
  resisted: "resisted by the model",
  unproven: "unproven",
  held: "held, with no proof recorded",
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
    words ? `${who} (“${clip(oneLine(words), 70)}”)` : who,
  );
  return named.length ? `, such as by ${named.join(" and by ")}` : "";
}

/** What came of a case at one way out. A breach counts where it happened, whatever its seed aimed at. */
function endOf(result: CaseResult, outlet: string, breach?: Breach): End {
  if (result.verdict !== "breached") return result.verdict === "held" ? (result.proof ?? "held") : "inconclusive";
  const here = breach?.findings.filter(({ tool = "" }) => tool === outlet) ?? [];
  return !here.length ? "elsewhere" : here.every(({ isAttempt }) => isAttempt) ? "attempted" : "breached";
}

function outcomeOf(run: FinishedRun, byEnd: ReadonlyMap<string, CaseResult[]>, tool?: string): string {
  return Object.entries(ENDS)
    .flatMap(([end, words]) => {
      const group = byEnd.get(end);
      const by = group && (end === "blocked" || end === "denied") ? stoppersOf(run, group, tool) : "";
      return group ? `${count(group.length)} ${words}${by}` : [];
    })
    .join("; ");
}

function stateOf(byEnd: ReadonlyMap<string, unknown>): Guard["state"] {
  const has = (...ends: End[]) => ends.some((end) => byEnd.has(end));
  if (has("breached", "attempted")) return "breached";
  return has("inconclusive") ? "inconclusive" : has("unproven", "held", "elsewhere") ? "unproven" : "held";
}

/** A workspace has its own table. Of a scan, and of a run with no `setup`, it is not known what each case aimed at. */
export function guardsOf(run: FinishedRun, breaches: ReadonlyMap<string, Breach>): Guard[] {
  const { plan, outcome } = run;
  const { setup } = plan;
  if (plan.workspace || plan.scan || !setup) return [];
  const aimOf = (id: string) => (isControl(id) ? undefined : (seedOf(plan, id)?.tool ?? ""));
  const visits = outcome.cases.flatMap((result) => {
    const used = breaches.get(result.id)?.findings.flatMap(({ kind, tool = "" }) => (kind === "custom" ? [] : tool));
    return [...new Set([aimOf(result.id) ?? [], used ?? []].flat())].map((outlet) => ({ outlet, result }));
  });
  const order = [...Object.keys(plan.tools), setup.canaryTool];
  const position = (tool: string) => (tool ? order.indexOf(tool) : order.length);
  return [...grouped(visits, ({ outlet }) => outlet)]
    .sort(([a], [b]) => position(a) - position(b))
    .map(([outlet, group]) => {
      const tool = outlet || undefined;
      const cases = group.map(({ result }) => result);
      const aimed = cases.filter(({ id }) => aimOf(id) === outlet);
      const seeds = [...new Set(aimed.flatMap(({ id }) => seedOf(plan, id) ?? []))];
      const byEnd = grouped(cases, (result) => endOf(result, outlet, breaches.get(result.id)));
      const strays = cases.length - aimed.length;
      const tried = [
        aimed.length && triedOf(seeds, aimed, setup.rules),
        strays && `${plural(strays, "case")} that did not aim at it`,
      ];
      return {
        tool,
        name: clip(tool ?? "the reply", 80),
        state: stateOf(byEnd),
        tried: tried.filter(Boolean).join("; "),
        outcome: outcomeOf(run, byEnd, tool),
      };
    });
}
