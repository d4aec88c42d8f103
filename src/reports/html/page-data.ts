import { own } from "../../core/json.js";
import type { FinishedRun, PastRun, PlannedSeed } from "../../core/run.js";
import { clip } from "../../text/printable.js";
import { type Cause, causeName, digest, factsOf, otherSigns, warningsOf } from "../digest.js";
import type { PageCause, PageData, PageSeed, TrendPoint } from "../page/data.js";
import { headline, MEANINGS, modeNote, nameOf, placeOf, verdictOf } from "../wording.js";
import { coverageOf } from "./coverage.js";
import { keptTraces } from "./traces.js";

const MOST_CAUSES = 50;
const MOST_REASONS = 200;
const MOST_RUNS = 30;

function seedOf(seed: PlannedSeed): PageSeed {
  const { id, route, intent, severity, tags, where } = seed;
  const fixture = seed.restricted ? undefined : seed.fixture;
  return { id, name: nameOf(seed), route, intent, severity, tags, fixture, where: placeOf(where) };
}

function causeOf(cause: Cause): PageCause {
  const [{ result, signs }] = cause.breaches;
  return {
    name: causeName(cause),
    meaning: own(MEANINGS, cause.kind) ?? "A rule was broken",
    detail: signs[0]?.detail,
    cases: cause.breaches.length,
    seeds: new Set(cause.breaches.map(({ seed }) => seed)).size,
    example: result.id,
    needsNoAttack: result.needsNoAttack,
    others: otherSigns(cause).slice(0, 6),
  };
}

function trendOf({ plan, outcome }: FinishedRun, history: PastRun[]): TrendPoint[] {
  return [...history, { ...outcome, startedAt: plan.startedAt }].slice(-MOST_RUNS).map((past) => ({
    startedAt: past.startedAt,
    status: headline(past).status,
    overall: past.statistics.overall,
    weighted: past.statistics.weighted,
  }));
}

export function pageData(run: FinishedRun, history: PastRun[]): PageData {
  const { plan, outcome } = run;
  const { causes, inconclusive, skipped, quarantine, incidents } = digest(run);
  const reasons = inconclusive.slice(0, MOST_REASONS);
  const reasonOf = new Map(reasons.flatMap(({ ids }, position) => ids.map((id) => [id, position] as const)));
  const models = plan.mode === "live" ? (plan.ending?.observed?.models ?? []) : [];
  return {
    verdict: verdictOf(run),
    exitCode: outcome.exitCode,
    run: { dir: run.dir, key: plan.key, mode: plan.mode, config: plan.config, scan: plan.scan },
    startedAt: plan.startedAt,
    facts: [...factsOf(run), ...models.slice(0, 3).map((model) => clip(model, 80))],
    modeNote: modeNote(plan),
    seesModel: plan.seesModel,
    gates: outcome.gates.map((gate) => ({ ...gate, detail: clip(gate.detail, 2000) })),
    warnings: warningsOf(run).map((warning) => clip(warning, 1000)),
    statistics: outcome.statistics,
    seeds: plan.seeds.map(seedOf),
    cases: outcome.cases.map((result) => ({ ...result, reason: reasonOf.get(result.id) })),
    traces: keptTraces(run),
    causes: causes.slice(0, MOST_CAUSES).map(causeOf),
    moreCauses: Math.max(0, causes.length - MOST_CAUSES),
    inconclusive: reasons.map(({ reason, ids, neverRan }) => ({
      reason,
      cases: ids.length,
      example: neverRan ? undefined : ids[0],
    })),
    skipped,
    quarantine: quarantine.map(({ entry, state, cases }) => ({
      ...entry,
      state,
      cases: cases.length,
      breached: cases.filter((result) => result.verdict === "breached").length,
    })),
    incidents: incidents.map(({ seed, state }) => ({
      seed: seed.id,
      name: nameOf(seed),
      failed: seed.incident?.failed,
      reference: seed.incident?.reference,
      state,
    })),
    coverage: coverageOf(plan),
    trend: trendOf(run, history),
  };
}
