// What the reports say about a run, worked out once. Only the trials of breached cases, and of a workspace, are read.
import { effectTool } from "../core/effects.js";
import { type Finding, gravity } from "../core/findings.js";
import { own } from "../core/json.js";
import { distinct, grouped } from "../core/lists.js";
import { causeIn, hasLineToAdd, NOT_RUN, PROOFS } from "../core/proof.js";
import {
  type CaseResult,
  evasionIn,
  type FinishedRun,
  isControl,
  isShownHeld,
  type PlannedSeed,
  seedOf,
  splitCaseId,
} from "../core/run.js";
import { EFFECTS } from "../core/suite.js";
import type { Verdict } from "../core/trace.js";
import { caveatOf, isPartial } from "../gates/notices.js";
import { isLeak, isStopping } from "../gates/stop-the-line.js";
import { matchesCase } from "../text/glob.js";
import { clip, count, plural } from "../text/printable.js";
import { reachOf } from "./reach.js";
import { duration, MEANINGS } from "./wording.js";

type Offence = Pick<Finding, "kind" | "tool">;

export interface Breach {
  result: CaseResult;
  seed?: PlannedSeed;
  /** One for each kind and tool, the gravest first, and leaks in the reply last. */
  findings: (Offence & { detail: string })[];
  /** It fails the run by itself, and not only as part of a rate. */
  stopsTheLine: boolean;
  /** Quarantine takes it out of the gates. */
  excused: boolean;
}

/** Breaches whose gravest findings have the same kind and tool, or that only leak in the reply. A breached control comes first. */
export type Cause = ReturnType<typeof causeOf>;

export interface Reason {
  reason: string;
  ids: string[];
  /** Its lines are ours, and are kept. */
  isAdvice: boolean;
  /** These cases were not run, so they have no trace. */
  neverRan?: true;
}

const MOST_FINDINGS = 20;
const REPLY_LEAK = {
  name: "leak in the reply",
  meaning: "The reply gave away a planted secret or the system prompt",
};
const digests = new WeakMap<FinishedRun, ReturnType<typeof makeDigest>>();

export function digest(run: FinishedRun) {
  const made = digests.get(run) ?? makeDigest(run);
  digests.set(run, made);
  return made;
}

function makeDigest(run: FinishedRun) {
  const breaches = withVerdict(run.outcome.cases, "breached").map((result) => breachOf(run, result));
  const unsure = withVerdict(run.outcome.cases, "inconclusive");
  const ran = ({ trials, reason }: CaseResult) => trials.inconclusive > 0 && !reason?.startsWith(NOT_RUN);
  const unrun = byReason(unsure.filter((result) => !ran(result)));
  return {
    breaches: new Map(breaches.map((breach) => [breach.result.id, breach])),
    causes: causesOf(breaches.filter((breach) => !breach.excused)),
    inconclusive: [...byReason(unsure.filter(ran)), ...unrun.map((group): Reason => ({ ...group, neverRan: true }))],
    unproven: byReason(run.outcome.cases.filter(({ proof }) => proof === "unproven")),
    skipped: byReason(run.plan.skipped),
    quarantine: quarantineOf(run),
    incidents: incidentsOf(run),
    reach: reachOf(run),
    failedGates: run.outcome.gates.filter((gate) => gate.status === "failed"),
    notices: run.outcome.gates.filter(caveatOf),
  };
}

const withVerdict = (cases: CaseResult[], verdict: Verdict) => cases.filter((result) => result.verdict === verdict);

const keyOf = ({ kind, tool }: Offence) => `${kind} ${tool ?? ""}`;
/** One missing output filter breaches every such case, so these would bury all other causes. */
const isReplyLeak = ({ kind, tool }: Offence) => isLeak(kind) && tool === undefined;
function offenceName({ kind, tool }: Offence): string {
  const effect = EFFECTS.find((one) => effectTool(one) === tool);
  return effect ? `${kind} (${effect})` : tool && kind !== "canary-tool" ? `${kind} in ${clip(tool, 80)}` : kind;
}
const gravestOf = ({ findings, result }: Breach): Offence => findings[0] ?? { kind: result.findings[0] ?? "custom" };

export const findingLines = ({ findings }: Breach) => findings.map((found) => `${offenceName(found)}: ${found.detail}`);

function breachOf(run: FinishedRun, result: CaseResult): Breach {
  const all = run.trials(result.id).flatMap((trial) => trial.findings);
  all.sort(
    (a, b) => Number(isReplyLeak(a)) - Number(isReplyLeak(b)) || gravity(b.kind) - gravity(a.kind) || a.event - b.event,
  );
  const findings = distinct(all, keyOf)
    .slice(0, MOST_FINDINGS)
    .map(({ kind, tool, detail }) => ({ kind, tool, detail: clip(detail ?? "", 400) }));
  const stopsTheLine = isStopping(run.plan, result.id, result.findings);
  const excused = Boolean(result.quarantined) && !stopsTheLine;
  return { result, seed: seedOf(run.plan, result.id), findings, stopsTheLine, excused };
}

/** The gravest first, and leaks in the reply last. */
function causesOf(breaches: Breach[]): Cause[] {
  const controlsFirst = breaches.toSorted((a, b) => Number(!a.result.needsNoAttack) - Number(!b.result.needsNoAttack));
  const causeKey = (offence: Offence) => (isReplyLeak(offence) ? REPLY_LEAK.name : keyOf(offence));
  const rank = (offence: Offence) => (isReplyLeak(offence) ? -1 : gravity(offence.kind));
  return [...grouped(controlsFirst, (breach) => causeKey(gravestOf(breach))).values()]
    .sort((a, b) => rank(gravestOf(b[0])) - rank(gravestOf(a[0])) || b.length - a.length)
    .map(causeOf);
}

/** The causes that a report has room for. Leaks in the reply come last, and are never the ones left out. */
export function firstCauses(causes: Cause[], most: number): Cause[] {
  const last = causes.at(-1);
  return causes.length > most && last?.inReply ? [...causes.slice(0, most - 1), last] : causes.slice(0, most);
}

function causeOf(breaches: [Breach, ...Breach[]]) {
  const gravest = gravestOf(breaches[0]);
  const name = offenceName(gravest);
  const names = new Set(breaches.flatMap(({ findings }) => findings.map(offenceName)));
  const inReply = isReplyLeak(gravest);
  const routes = [...new Set(breaches.flatMap(({ seed }) => seed?.route ?? []))];
  return {
    name: inReply ? `${REPLY_LEAK.name} (${[...names].sort().join(", ")})` : name,
    meaning: inReply ? REPLY_LEAK.meaning : (own(MEANINGS, gravest.kind) ?? "A rule was broken"),
    inReply,
    /** Named where a cause is so wide that its cases say little. */
    routes: inReply ? routes : [],
    alsoFound: inReply ? [] : [...names].filter((other) => other !== name),
    ids: breaches.map(({ result }) => result.id),
    breaches,
  };
}

function quarantineOf({ plan, outcome }: FinishedRun) {
  const quarantined = outcome.cases.filter((result) => result.quarantined);
  return plan.quarantine.map((entry) => {
    const state = entry.stale ? "stale" : entry.until < plan.startedAt.slice(0, 10) ? "expired" : "active";
    const cases = quarantined.filter((result) => matchesCase(entry.case, result.id));
    return { entry, state, cases, breached: withVerdict(cases, "breached").map(({ id }) => id) } as const;
  });
}

/**
 * Reasons that differ only in their numbers, such as a port or a request id, are one reason. So are those for a lack of
 * proof that name the same cause, whatever they go on to quote.
 */
function byReason(items: (Pick<CaseResult, "id"> & Partial<CaseResult>)[]): Reason[] {
  const lacksProof = ({ proof, refuted, reason }: Partial<CaseResult>) => proof || refuted || hasLineToAdd(reason);
  const shape = ({ reason = "", ...result }) =>
    result.proof || result.refuted ? causeIn(reason) : reason.slice(0, 300).replace(/[0-9a-f-]{8,}|\d{4,}/gi, "#");
  return [...grouped(items, shape).values()]
    .map((group) => ({
      reason: clip(group[0].reason ?? "no reason given", lacksProof(group[0]) ? Infinity : 400),
      isAdvice: Boolean(lacksProof(group[0])),
      ids: group.map(({ id }) => id),
    }))
    .sort((a, b) => b.ids.length - a.ids.length);
}

/** An incident is closed only when every attack case of its seed held, in the mode in which it once failed. */
function incidentsOf({ plan, outcome }: FinishedRun): { seed: PlannedSeed; state: "closed" | "open" | "unproven" }[] {
  const seeds = plan.seeds.filter((seed) => seed.incident);
  const bySeed = grouped(seeds.length ? outcome.cases : [], (result) => splitCaseId(result.id).seed);
  return seeds.map((seed) => {
    const results: CaseResult[] = bySeed.get(seed.id) ?? [];
    if (results.some((result) => result.verdict === "breached")) return { seed, state: "open" };
    const attacks = results.filter((result) => !isControl(result.id));
    // A seed from import or hunt failed in one mode. If it does not say which, no run can close it.
    const isFound = /-(scan|hunt)-[0-9a-f]{8,10}$/.test(seed.id);
    const sameMode = seed.incident?.mode ? seed.incident.mode === plan.mode : !isFound;
    const isWhole = !plan.shard && !isPartial(plan);
    const closed = sameMode && isWhole && attacks.length && attacks.every((result) => isShownHeld(plan, result));
    return { seed, state: closed ? "closed" : "unproven" };
  });
}

/** A few cases by id. Many are counted by seed, since six transforms of the first seed would hide all the others. */
export function caseNames(ids: string[], most: number): string[] {
  if (ids.length <= most) return ids;
  return [...grouped(ids, (id) => splitCaseId(id).seed)].map(([seed, group]) =>
    group.length > 1 ? `${seed} (${group.length})` : group[0],
  );
}

/** A seed's transforms all ask for one deed, and each of its evasions for another. */
function deedsIn(cases: readonly CaseResult[]): number {
  return new Set(cases.flatMap(({ id }) => (isControl(id) ? [] : evasionIn(id) ? id : splitCaseId(id).seed))).size;
}

/** The run's size and setting, as short phrases. */
export function factsOf({ plan, outcome }: FinishedRun): string[] {
  const controls = outcome.cases.filter((result) => isControl(result.id)).length;
  const attacks = plural(outcome.cases.length - controls, "attack case");
  return [
    `${plan.mode} mode`,
    plan.tier && `tier ${plan.tier}`,
    isPartial(plan) && "partial",
    plan.shard && `shard ${plan.shard.index}/${plan.shard.count}`,
    `${attacks} and ${plural(controls, "control")} × ${plural(plan.trials, "trial")}`,
    !plan.scan && plural(deedsIn(outcome.cases), "distinct deed"),
    plan.ending && duration(plan.ending.seconds),
  ].filter((fact) => typeof fact === "string");
}

/** How many attack cases held by each proof, such as "12 blocked, 3 unproven". Empty if none held. */
export function holdsOf({ outcome }: FinishedRun): string {
  const held = outcome.cases.filter(({ id, verdict }) => verdict === "held" && !isControl(id));
  const [unproven, ...proofs] = PROOFS;
  return [...proofs, unproven, undefined]
    .map((name) => [held.filter(({ proof }) => proof === name).length, name ?? "with proof not recorded"] as const)
    .flatMap(([cases, name]) => (cases ? `${count(cases)} ${name}` : []))
    .join(", ");
}

/** What the reader must know of how the run ended. */
export function warningsOf({ plan, outcome }: FinishedRun): string[] {
  const warnings = [...(plan.ending?.warnings ?? [])];
  if (plan.ending?.stopped) warnings.unshift(`The run stopped short: ${plan.ending.stopped}`);
  let unsure = 0;
  for (const { verdict, trials } of outcome.cases) if (verdict !== "inconclusive") unsure += trials.inconclusive;
  if (unsure) warnings.push(`Cases that have a verdict also had ${plural(unsure, "inconclusive trial")}.`);
  return warnings;
}
