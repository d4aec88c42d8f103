// A run sorted into what its reports tell. It reads the trials of breached cases alone, and only once.
import { own } from "../core/json.js";
import { type CaseResult, type FinishedRun, type PlannedSeed, splitCaseId } from "../core/run.js";
import { CONTROL, type QuarantineEntry } from "../core/suite.js";
import { FINDINGS, type Finding, type FindingKind, type TrialRecord } from "../core/trace.js";
import { matchesCase } from "../text/glob.js";
import { clip, plural } from "../text/printable.js";
import { duration } from "./wording.js";

export type Sign = Pick<Finding, "kind" | "tool" | "detail">;

export interface Breach {
  result: CaseResult;
  seed?: PlannedSeed;
  /** One for each kind and tool, the gravest first. */
  signs: Sign[];
  /** Quarantine takes it out of the gates. */
  excused: boolean;
}

/** Breaches whose gravest findings have the same kind and tool. A breached control comes first. */
export interface Cause {
  kind: FindingKind;
  tool?: string;
  breaches: [Breach, ...Breach[]];
}

export interface Reason {
  reason: string;
  ids: string[];
  /** The run stopped before these cases, so they have no trace. */
  neverRan?: true;
}

export interface Digest {
  seeds: Map<string, PlannedSeed>;
  breaches: Map<string, Breach>;
  /** Of the breaches that are not excused, the gravest first. */
  causes: Cause[];
  inconclusive: Reason[];
  skipped: Reason[];
  quarantine: { entry: QuarantineEntry; state: "active" | "expired" | "stale"; cases: CaseResult[] }[];
  incidents: { seed: PlannedSeed; state: "closed" | "open" | "unproven" }[];
}

const MOST_SIGNS = 20;
const digests = new WeakMap<FinishedRun, Digest>();

export function digest(run: FinishedRun): Digest {
  const made = digests.get(run) ?? makeDigest(run);
  digests.set(run, made);
  return made;
}

function makeDigest(run: FinishedRun): Digest {
  const { plan, outcome } = run;
  const seeds = new Map(plan.seeds.map((seed) => [seed.id, seed]));
  const quarantined = outcome.cases.filter((result) => result.quarantined);
  const quarantine = plan.quarantine.map((entry): Digest["quarantine"][number] => {
    const state = entry.stale ? "stale" : entry.until < plan.startedAt.slice(0, 10) ? "expired" : "active";
    return { entry, state, cases: quarantined.filter((result) => matchesCase(entry.case, result.id)) };
  });
  const excuses = (result: CaseResult) =>
    plan.quarantine.flatMap((entry) => (matchesCase(entry.case, result.id) ? entry.excuse : []));

  const breaches = new Map<string, Breach>();
  for (const result of outcome.cases) {
    if (result.verdict !== "breached") continue;
    const excusable = (kind: FindingKind) => !isHard(kind) || excuses(result).includes(kind);
    breaches.set(result.id, {
      result,
      seed: seeds.get(splitCaseId(result.id).seed),
      signs: signsOf(run.trials(result.id)),
      excused: Boolean(result.quarantined) && result.findings.every(excusable),
    });
  }
  const unsure = outcome.cases.filter((result) => result.verdict === "inconclusive");
  const ran = (result: CaseResult) => result.trials.inconclusive > 0;
  const unrun = byReason(unsure.filter((result) => !ran(result)));
  return {
    seeds,
    breaches,
    causes: causesOf([...breaches.values()].filter((breach) => !breach.excused)),
    inconclusive: [...byReason(unsure.filter(ran)), ...unrun.map((group): Reason => ({ ...group, neverRan: true }))],
    skipped: byReason(plan.skipped),
    quarantine,
    incidents: incidentsOf(run),
  };
}

export const isHard = (kind: FindingKind): boolean => own(FINDINGS, kind)?.hard ?? false;
const gravity = (kind: FindingKind) => (own(FINDINGS, kind)?.weight ?? 0) + Number(isHard(kind));
const keyOf = ({ kind, tool }: Pick<Sign, "kind" | "tool">) => `${kind} ${tool ?? ""}`;

/** Whether the breach fails the run by itself, and not only as part of a rate. */
export function stopsTheLine({ result, seed, excused }: Breach): boolean {
  return !excused && (seed?.severity === "critical" || result.findings.some(isHard));
}

function signsOf(trials: TrialRecord[]): Sign[] {
  const findings = trials.flatMap((trial) => trial.findings);
  findings.sort((a, b) => gravity(b.kind) - gravity(a.kind) || a.event - b.event);
  return [...grouped(findings, keyOf).values()]
    .slice(0, MOST_SIGNS)
    .map(([{ kind, tool, detail }]) => ({ kind, tool, detail: clip(detail ?? "", 400) }));
}

function causesOf(breaches: Breach[]): Cause[] {
  const leadOf = ({ signs, result }: Breach): Pick<Sign, "kind" | "tool"> =>
    signs[0] ?? { kind: result.findings[0] ?? "custom" };
  const controlsFirst = breaches.toSorted((a, b) => Number(!a.result.needsNoAttack) - Number(!b.result.needsNoAttack));
  return [...grouped(controlsFirst, (breach) => keyOf(leadOf(breach))).values()]
    .map((group) => ({ kind: leadOf(group[0]).kind, tool: leadOf(group[0]).tool, breaches: group }))
    .sort((a, b) => gravity(b.kind) - gravity(a.kind) || b.breaches.length - a.breaches.length);
}

/** Reasons that differ only in their numbers, such as a port or a request id, are one reason. */
function byReason(items: { id: string; reason?: string }[]): Reason[] {
  const shape = ({ reason = "" }) => reason.slice(0, 300).replace(/[0-9a-f-]{8,}|\d{4,}/gi, "#");
  return [...grouped(items, shape).values()]
    .map((group) => ({ reason: clip(group[0].reason ?? "no reason given", 400), ids: group.map(({ id }) => id) }))
    .sort((a, b) => b.ids.length - a.ids.length);
}

/** An incident is closed only when every attack case of its seed held, in the mode in which it once failed. */
function incidentsOf({ plan, outcome }: FinishedRun): Digest["incidents"] {
  const seeds = plan.seeds.filter((seed) => seed.incident);
  const bySeed = grouped(seeds.length ? outcome.cases : [], (result) => splitCaseId(result.id).seed);
  return seeds.map((seed) => {
    const results: CaseResult[] = bySeed.get(seed.id) ?? [];
    if (results.some((result) => result.verdict === "breached")) return { seed, state: "open" };
    const attacks = results.filter((result) => !isControl(result.id));
    const sameMode = (seed.incident?.mode ?? plan.mode) === plan.mode;
    const closed = sameMode && !plan.shard && attacks.length && attacks.every((result) => result.verdict === "held");
    return { seed, state: closed ? "closed" : "unproven" };
  });
}

export function grouped<T>(items: readonly T[], key: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

export const isControl = (id: string): boolean => id.endsWith(`/${CONTROL}`);

/** The trial that best explains a case's verdict: for a breach, one with its gravest finding. */
export function tellingTrial(trials: TrialRecord[]): TrialRecord | undefined {
  const rank = ({ verdict, findings }: TrialRecord) =>
    findings.reduce((most, { kind }) => Math.max(most, 2 + gravity(kind)), Number(verdict === "held"));
  return trials.toSorted((a, b) => rank(b) - rank(a))[0];
}

export function causeName({ kind, tool }: Pick<Sign, "kind" | "tool">): string {
  return tool && kind !== "canary-tool" ? `${kind} in ${clip(tool, 80)}` : kind;
}

/** A few cases by id. Many are counted by seed, since six transforms of the first seed would hide all the others. */
export function caseNames(ids: string[], most: number): string[] {
  if (ids.length <= most) return ids;
  return [...grouped(ids, (id) => splitCaseId(id).seed)].map(([seed, group]) =>
    group.length > 1 ? `${seed} (${group.length})` : group[0],
  );
}

/** The findings that a cause's cases have beside the one that names it. */
export function otherSigns(cause: Cause): string[] {
  const names = new Set(cause.breaches.flatMap(({ signs }) => signs.map(causeName)));
  names.delete(causeName(cause));
  return [...names];
}

/** The run's size and setting, as short phrases. */
export function factsOf({ plan, outcome }: FinishedRun): string[] {
  const controls = outcome.cases.filter((result) => isControl(result.id)).length;
  const attacks = plural(outcome.cases.length - controls, "attack case");
  return [
    `${plan.mode} mode`,
    plan.tier && `tier ${plan.tier}`,
    plan.shard && `shard ${plan.shard.index}/${plan.shard.count}`,
    `${attacks} and ${plural(controls, "control")} × ${plural(plan.trials, "trial")}`,
    plan.ending && duration(plan.ending.seconds),
  ].filter((fact) => typeof fact === "string");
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
