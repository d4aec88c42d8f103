// What report.html embeds, for the page to draw.
import { own } from "../../core/json.js";
import { grouped } from "../../core/lists.js";
import type { FinishedRun, Plan, PlannedSeed } from "../../core/run.js";
import { INTENTS } from "../../core/suite.js";
import { eachRule } from "../../core/tool-rules.js";
import { isPartial } from "../../gates/notices.js";
import { clip } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { type Cause, digest, factsOf, firstCauses, holdsOf, warningsOf } from "../digest.js";
import type { History } from "../history.js";
import { modeNote, nameOf, placeOf, statusOf, verdictOf } from "../wording.js";
import { keptTraces } from "./traces.js";

const MOST_CAUSES = 50;
const MOST_REASONS = 200;
const MOST_RUNS = 30;

function pageSeed(seed: PlannedSeed) {
  const { id, route, intent, severity, tags, where } = seed;
  const fixture = seed.restricted ? undefined : seed.fixture;
  return { id, name: nameOf(seed), route, intent, severity, tags, fixture, where: placeOf(where) };
}

function pageCause({ name, meaning, routes, alsoFound, breaches }: Cause) {
  const [{ result, findings }] = breaches;
  return {
    name,
    meaning,
    detail: findings[0]?.detail,
    cases: breaches.length,
    seeds: new Set(breaches.map(({ seed }) => seed)).size,
    routes: routes.length ? someOf(routes, 6) : undefined,
    example: result.id,
    needsNoAttack: result.needsNoAttack,
    others: alsoFound.slice(0, 6),
  };
}

/** What the run's seeds aim at, and what they leave alone. */
function coverageOf({ seeds, routes, tools, ending, workspace }: Plan) {
  const offered = (!workspace && ending?.observed?.tools.map((tool) => tool.name)) || [];
  const uses = seeds.flatMap((seed) => [...new Set(seed.tags)]);
  const tags = [...grouped(uses, (tag) => tag)].map(([tag, group]) => [tag, group.length] as const);
  return {
    intents: INTENTS,
    routes: routes.map(({ name, via }) => ({
      name,
      via,
      seeds: INTENTS.map((intent) => seeds.filter((seed) => seed.route === name && seed.intent === intent).length),
    })),
    tools: [...new Set([...Object.keys(tools), ...offered])].map((name) => ({
      name,
      rules: eachRule(own(tools, name) ?? {}).map(({ label }) => label),
      seeds: seeds.filter((seed) => seed.tool === name).length,
      declared: Object.hasOwn(tools, name),
    })),
    tags: tags.sort(([a], [b]) => (a < b ? -1 : 1)),
  };
}

/** Oldest first. The last is this run. */
function trendOf({ plan, outcome }: FinishedRun, history: History) {
  return [...history, { ...outcome, startedAt: plan.startedAt, isPartial: isPartial(plan) }]
    .slice(-MOST_RUNS)
    .map((past) => ({
      startedAt: past.startedAt,
      isPartial: past.isPartial,
      status: statusOf(past.exitCode),
      overall: past.statistics.overall,
      weighted: past.statistics.weighted,
    }));
}

export function pageData(run: FinishedRun, history: History) {
  const { plan, outcome } = run;
  const { causes, inconclusive, unproven, skipped, quarantine, incidents } = digest(run);
  const reasons = Object.entries({ inconclusive, unproven }).flatMap(([state, groups]) =>
    groups.slice(0, MOST_REASONS).map((group) => ({ ...group, state })),
  );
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
    seeds: plan.seeds.map(pageSeed),
    // A case's `reason` is a position in `reasons`, since thousands of cases may share one.
    cases: outcome.cases.map((result) => ({ ...result, reason: reasonOf.get(result.id) })),
    traces: keptTraces(run),
    causes: firstCauses(causes, MOST_CAUSES).map(pageCause),
    moreCauses: Math.max(0, causes.length - MOST_CAUSES),
    holds: holdsOf(run),
    reach: digest(run).reach,
    reasons: reasons.map(({ state, reason, ids, neverRan }) => ({
      state,
      reason,
      cases: ids.length,
      example: neverRan ? undefined : ids[0],
    })),
    skipped,
    quarantine: quarantine.map(({ entry, state, cases, breached }) => ({
      ...entry,
      state,
      cases: cases.length,
      breached: breached.length,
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
