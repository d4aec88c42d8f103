// The stage that decides what a run will do: its folder, its tier, its cases and the gates that need no trial.
import path from "node:path";
import type { CaseEntry, Prepared } from "../cases/catalogue.js";
import { runKey } from "../cases/secrets.js";
import { select } from "../cases/select.js";
import { UsageError } from "../core/errors.js";
import type { Lock } from "../core/lock.js";
import { ownCases, type Plan } from "../core/run.js";
import type { Suite, Tier } from "../core/suite.js";
import { applyGates } from "../gates/table.js";
import { isFile } from "../process/files.js";
import { REPORTS, type ReportName } from "../reports/table.js";
import { hasLostResults } from "../store/journal.js";
import { readPlan } from "../store/plan-file.js";
import { holdsRun, latestRunFolder, newRunFolder } from "../store/run-folder.js";
import { unusedEvasions } from "./evasions.js";
import { lockEvidence } from "./lock/compare.js";
import { readLock } from "./lock/file.js";
import { probe } from "./lock/probe.js";
import { overdueExercise, watchedNow, withSeen } from "./lock/state.js";
import { makePlan, requireSamePlan } from "./make-plan.js";
import type { RunOptions } from "./options.js";
import { partialEvidence } from "./partial.js";
import { setupOf } from "./setup.js";
import { findTier, isKeyless, mainRun, ON_CHANGE, onChangeRun, type TierRun } from "./tiers.js";

export interface PlannedRun {
  dir: string;
  plan: Plan;
  /** Those of this run or shard. */
  cases: CaseEntry[];
  /** The plan in the folder, if the run is resumed. */
  earlier?: Plan;
  reports: ReportName[];
  warnings: string[];
  lock?: Lock;
  review?: Tier["review"];
  onChange?: TierRun;
}

type Folder = Pick<PlannedRun, "dir" | "earlier">;

export async function planRun(prepared: Prepared, options: RunOptions): Promise<PlannedRun> {
  const { suite } = prepared;
  const folder = folderOf(suite, options);
  if (folder.earlier?.tier?.endsWith(`/${ON_CHANGE}`))
    throw new UsageError(`${folder.dir} is part of the run in ${path.dirname(folder.dir)}. Resume that one.`);
  const name = options.tier ?? folder.earlier?.tier;
  const settings = name === undefined ? undefined : tierSettings(suite, name, options);
  const selection = { mode: options.mode ?? folder.earlier?.mode ?? "live", ...settings };
  const partial = partialEvidence(prepared, options, selection);
  // These gates are about the whole suite, and so is its minimum of cases.
  const isJudgedAlone = partial && options.partial;
  const { policy, review }: Tier = name === undefined || isJudgedAlone ? {} : findTier(suite, name);
  const onChange = name === undefined || isJudgedAlone ? undefined : onChangeRun(suite, name);
  const gates = isJudgedAlone ? { ...settings?.gates, minCases: 1 } : settings?.gates;
  // A faulty filter is refused today, and not on the day when a prompt changes.
  if (onChange) select(prepared, onChange);
  const lock = readLock(suite);
  const now = lock && watchedNow(suite);
  const planned = planIn(folder, prepared, { ...options, ...settings, gates });

  const { plan } = planned;
  plan.checks = applyGates({
    lock: lock && now ? lockEvidence(prepared, lock, now) : settings && isKeyless(suite) ? "no-lock" : undefined,
    partial,
    policy: policy ? await (await import("../policy/policy.js")).testPolicy(suite) : undefined,
  });
  const qualifies = review === "qualify" && (plan.shard?.index ?? 1) === 1;
  plan.watched = now && qualifies ? withSeen(now, (await probe(prepared, options.signal))?.observed) : now;
  return { ...planned, warnings: [...overdueExercise(lock), ...planned.warnings], lock, review, onChange };
}

/** Plans a tier's `onChange` run. The first run's `--only` and `--shard` do not narrow it. */
export function planSecondRun(prepared: Prepared, settings: TierRun, options: RunOptions): PlannedRun {
  const { key, reports } = options;
  return planIn(folderOf(prepared.suite, options), prepared, { ...settings, key, reports });
}

function folderOf(suite: Suite, { out, resume }: RunOptions): Folder {
  const dir = out ?? (resume ? latestRunFolder(suite.dir) : newRunFolder(suite.dir));
  return { dir, earlier: resume && holdsRun(dir) ? readPlan(dir) : undefined };
}

/** A tier's name on a green run must mean that its own settings ran. */
function tierSettings(suite: Suite, name: string, options: RunOptions): TierRun {
  const flag = (["mode", "trials"] as const).find((key) => options[key] !== undefined);
  if (flag) throw new UsageError(`Tier "${name}" sets its own ${flag}. Leave out --${flag}, or run with no tier.`);
  return mainRun(suite, name);
}

function planIn({ dir, earlier }: Folder, prepared: Prepared, options: RunOptions & Partial<TierRun>): PlannedRun {
  const { mode = earlier?.mode ?? "live", shard = earlier?.shard, key = earlier?.key, reports = [] } = options;
  const listing = select(prepared, { ...options, mode });
  const plan = makePlan(prepared, listing, { ...options, mode, shard, key: runKey(key) });
  plan.setup = setupOf(prepared.suite, listing.cases);
  if (earlier) {
    const lead = `Cannot resume ${dir}. Start a new run, or repeat its flags and undo what has changed:`;
    requireSamePlan(earlier, plan, lead, { shard: "the shard" });
    if (hasLostResults(dir))
      throw new UsageError(
        `Cannot resume ${dir}: a breached or inconclusive trial could not be written there, and a later trial that holds would hide it. Start a new run.`,
      );
  }
  const own = new Set(ownCases(plan));
  const unused = options.only?.length ? [] : unusedEvasions(options.evasions ?? prepared.suite.evasions, listing);
  const keyless =
    "This shard made up its own key, so it cannot be merged. Give all shards one --key, or set CANARYGATE_KEY.";
  return {
    dir,
    plan,
    earlier,
    cases: listing.cases.filter(({ id }) => own.has(id)),
    reports: [...new Set([...reports, ...(earlier ? reportsIn(dir) : [])])],
    warnings: [...(shard && shard.count > 1 && !key ? [keyless] : []), ...unused],
  };
}

/** The reports that a run folder already holds. */
function reportsIn(dir: string): ReportName[] {
  return (Object.keys(REPORTS) as ReportName[]).filter((name) => isFile(path.join(dir, REPORTS[name].file)));
}
