import type { Prepared } from "../../cases/catalogue.js";
import { today } from "../../core/dates.js";
import { UsageError } from "../../core/errors.js";
import type { Lock } from "../../core/lock.js";
import type { FinishedRun } from "../../core/run.js";
import type { Suite } from "../../core/suite.js";
import { caseChanges, changesOf } from "../../run/lock/changes.js";
import { whyFailed, whyOutdated, whyPartial } from "../../run/lock/evidence.js";
import { lockFile, readLock, writeLock } from "../../run/lock/file.js";
import { pinningTiers } from "../../run/lock/probe.js";
import { casesNow, reviewedPart, watchedNow } from "../../run/lock/state.js";
import { openRun } from "../../run/open-run.js";
import { howToReview, mainRun, tiersThat } from "../../run/tiers.js";
import { runsFolder } from "../../store/run-folder.js";
import { storedRuns } from "../../store/stored-runs.js";

/** A run that may be signed off. */
export interface Reviewable {
  run: FinishedRun;
  changes: string[];
  /** The lock as the sign-off would leave it. */
  next: Lock;
}

const qualifying = (suite: Suite) => tiersThat(suite, ({ review }) => review === "qualify");

/** The latest, whatever its result: an earlier pass does not outweigh a later failure. */
function latestQualifying(suite: Suite): string {
  const folder = runsFolder(suite.dir);
  const tiers = qualifying(suite);
  const latest = storedRuns([folder]).findLast(({ plan }) => !plan.shard && tiers.includes(plan.tier ?? ""));
  if (!latest) throw new UsageError(`No run in ${folder} can be signed off. Name a run folder. ${howToReview(suite)}`);
  return latest.dir;
}

/** Throws unless the run is a whole, passed run of a qualifying tier, on the agent and suite as they are now. */
export function openReview(prepared: Prepared, dir?: string): Reviewable {
  const { suite } = prepared;
  const lock = readLock(suite);
  if (!lock) throw new UsageError(`A review is recorded in ${lockFile(suite)}. Make it with "canarygate lock".`);
  const run = openRun(dir ?? latestQualifying(suite));
  const { plan } = run;
  const { tier = "", watched } = plan;
  const cases = casesNow(prepared);
  const { lost } = caseChanges(lock, cases);
  const objection =
    (qualifying(suite).includes(tier) ? undefined : 'it is not a run of a tier with "review: qualify"') ??
    whyOutdated(prepared, watchedNow(suite), plan) ??
    whyPartial(prepared, mainRun(suite, tier), plan) ??
    whyFailed(run) ??
    (plan.mode === "live"
      ? undefined
      : "the scripted obedient model says nothing about a real one. Make the tier live") ??
    (pinningTiers(suite).length && !watched?.model.asked
      ? "it could not learn which model and tools the agent uses"
      : undefined) ??
    lost[0];
  if (objection || !watched)
    throw new UsageError(`${run.dir} cannot be signed off: ${objection}. ${howToReview(suite)}`);
  const { setup, toReview } = changesOf(suite, lock, watched);
  return { run, changes: [...toReview, ...setup], next: { ...lock, ...watched, ...cases } };
}

export function signOff(suite: Suite, { run: { plan }, next }: Reviewable, by: string): void {
  const review = { by, date: today(), run: `${plan.tier} ${plan.startedAt}`, covers: reviewedPart(next) };
  writeLock(suite, { ...next, review });
}
