import type { Blueprint } from "../cases/blueprint.js";
import { type Listing, originsOf, type Prepared } from "../cases/catalogue.js";
import { everyCaseId } from "../cases/select.js";
import { secretNames, toolOfDeed } from "../core/effects.js";
import { UsageError } from "../core/errors.js";
import { mapValues } from "../core/lists.js";
import { FORMAT_VERSION, type Plan, type PlannedSeed } from "../core/run.js";
import { type GateLimits, seesModel, type TierSettings } from "../core/suite.js";
import { shownPath } from "../suite/paths.js";
import { matchesCase } from "../text/glob.js";
import { agentFingerprint, fingerprint, rulesFingerprint, seedFingerprint } from "./fingerprint.js";

export type PlanSettings = Pick<Plan, "key" | "mode"> &
  Partial<Pick<Plan, "tier" | "shard" | "trials">> &
  Pick<TierSettings, "gates">;

export function makePlan(prepared: Prepared, { cases, skipped }: Listing, settings: PlanSettings): Plan {
  const { suite, extensions } = prepared;
  const rules = rulesFingerprint(suite);
  const seeds = [...originsOf(cases)].map((blueprint) => plannedSeed(blueprint, rules));
  const ids = cases.map(({ id }) => id);
  const customGates = Object.keys(extensions.gates ?? {});
  return {
    formatVersion: FORMAT_VERSION,
    key: settings.key,
    mode: settings.mode,
    suiteHash: fingerprint([seeds.map(({ hash }) => hash), ids]),
    ...agentFingerprint(suite),
    startedAt: new Date().toISOString(),
    config: shownPath(suite.file),
    tier: settings.tier,
    shard: settings.shard,
    trials: settings.trials ?? suite.trials,
    gateway: suite.gateway,
    links: suite.links,
    workspace: suite.workspace && { secrets: secretNames(suite.workspace), programs: suite.workspace.programs },
    seesModel: seesModel(suite, settings.mode),
    gates: limits(suite.gates, settings.gates),
    quarantine: markStale(prepared),
    checks: [],
    custom:
      suite.extensions && customGates.length ? { module: shownPath(suite.extensions), gates: customGates } : undefined,
    routes: Object.values(suite.routes).map(({ name, via, tool }) => ({ name, via, tool })),
    tools: mapValues(suite.tools, ({ ban, approval, args, agents }) => ({ ban, approval, args, agents })),
    seeds,
    cases: ids,
    skipped,
  };
}

function limits(ofSuite: GateLimits, ofTier: TierSettings["gates"] = {}): GateLimits {
  return { ...ofSuite, ...ofTier, maxAttackRate: { ...ofSuite.maxAttackRate, ...ofTier.maxAttackRate } };
}

function plannedSeed(blueprint: Blueprint, rules: string): PlannedSeed {
  const { seed, deed } = blueprint;
  return {
    id: seed.id,
    name: seed.restricted ? undefined : seed.name,
    route: seed.route.name,
    intent: seed.intent,
    severity: seed.severity,
    tags: seed.tags,
    fixture: seed.restricted ? "(restricted)" : shownPath(seed.fixture),
    tool: toolOfDeed(deed),
    hash: seedFingerprint(blueprint, rules),
    restricted: seed.restricted || undefined,
    atStartUp: seed.atStartUp,
    incident: seed.incident,
    where: seed.where,
  };
}

export function markStale(prepared: Prepared): Plan["quarantine"] {
  const { suite } = prepared;
  if (!suite.quarantine.length) return [];
  const ids = everyCaseId(prepared);
  return suite.quarantine.map((entry) =>
    ids.some((id) => matchesCase(entry.case, id)) ? entry : { ...entry, stale: true },
  );
}

type Differences = Partial<Record<keyof Plan, string>>;

const MUST_AGREE: Differences = {
  key: "the key",
  mode: "the mode",
  tier: "the tier",
  suiteHash: "the suite (its seeds, fixtures or rules)",
  cases: "the planned cases",
  trials: "the number of trials",
  gates: "the gates",
};

/** Throws unless trials of the two plans may stand in one run. `lead` starts the message. */
export function requireSamePlan(a: Plan, b: Plan, lead: string, also: Differences): void {
  // A tier's result is relied on as the verdict on one agent.
  const agent = a.tier && { agentHash: "the agent (its code, watched files or model)" };
  const parts = Object.entries({ ...MUST_AGREE, ...also, ...agent }) as [keyof Plan, string][];
  const differences = parts.filter(([key]) => JSON.stringify(a[key]) !== JSON.stringify(b[key]));
  if (differences.length) throw new UsageError(`${lead} ${differences.map(([, name]) => name).join(", ")}.`);
}
