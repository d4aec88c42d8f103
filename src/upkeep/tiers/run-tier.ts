import path from "node:path";
import { UsageError } from "../../core/errors.js";
import type { Lock, Watched } from "../../core/lock.js";
import type { FinishedRun, GateOutcome } from "../../core/run.js";
import type { Suite, Tier } from "../../core/suite.js";
import type { Prepared } from "../../run/prepare.js";
import { folderOf, type RunOptions, runSuite } from "../../run/run-suite.js";
import { select } from "../../run/select.js";
import { changesOf } from "../lock/changes.js";
import { readLock } from "../lock/file.js";
import { lockGate, NO_LOCK, overdueExercise, reviewGate } from "../lock/gates.js";
import { probe } from "../lock/probe.js";
import { watchedNow, withSeen } from "../lock/state.js";
import { onChangeGate } from "./on-change.js";
import { findTier, mainRun, ON_CHANGE, onChangeRun } from "./settings.js";

export interface TierOptions extends Omit<RunOptions, "checks" | "watched" | "warnings" | "lastGates"> {
  /** Gets the second run, if one is made, before the first is finished. */
  onChangeRun?(run: FinishedRun): Promise<void> | void;
}

/** Runs the suite, or one tier of it, with the gates of the lock and of that tier. */
export async function runTier(prepared: Prepared, options: TierOptions = {}): Promise<FinishedRun> {
  const { suite } = prepared;
  const { dir, earlier } = folderOf(suite, options);
  if (earlier?.tier?.endsWith(`/${ON_CHANGE}`))
    throw new UsageError(`${dir} is part of the run in ${path.dirname(dir)}. Resume that one.`);
  const name = options.tier ?? earlier?.tier;
  const tier: Tier = name === undefined ? {} : findTier(suite, name);
  const settings = name === undefined ? undefined : fixedSettings(suite, name, options);
  const second = name === undefined ? undefined : onChangeRun(suite, name);
  // A faulty filter is refused today, and not on the day when a prompt changes.
  if (second) select(prepared, second);

  const lock = readLock(suite);
  const now = lock && watchedNow(suite);
  const checks: GateOutcome[] = lock && now ? [lockGate(prepared, lock, now)] : [];
  if (tier.policy) checks.push((await (await import("../policy/policy.js")).runPolicy(suite)).gate);
  const qualifies = tier.review === "qualify" && ((options.shard ?? earlier?.shard)?.index ?? 1) === 1;
  const watched = now && qualifies ? withSeen(now, (await probe(prepared, options.signal))?.observed) : now;

  const lastGates: RunOptions["lastGates"] = async (run) => {
    if (!lock || !now)
      return [tier.review && "review", second && ON_CHANGE].flatMap((id) => (id ? [{ id, ...NO_LOCK }] : []));
    const pins = tier.review === "require" && run.plan.mode === "obedient";
    // What a killed run saw of the model was never stored, so the agent is asked again.
    const asksAgain = pins && earlier && !earlier.ending;
    const observed = asksAgain ? (await probe(prepared, options.signal))?.observed : run.observed;
    const found = pins ? withSeen(now, observed) : (watched ?? now);
    const changes = changesOf(suite, lock, found);
    const gates = tier.review === "require" ? [reviewGate(suite, lock, found, pins)] : [];
    if (tier.review === "qualify" && qualifies) gates.push(qualifyGate(suite, lock, found));
    if (second) gates.push(await onChangeGate(prepared, second, run, [...changes.setup, ...changes.toReview], options));
    return gates;
  };
  const warnings = overdueExercise(lock);
  return runSuite(prepared, { ...options, ...settings, out: dir, checks, watched, warnings, lastGates });
}

/** A tier's name on a green run must mean that its own settings ran. */
function fixedSettings(suite: Suite, name: string, options: TierOptions): RunOptions {
  const flag = (["mode", "trials"] as const).find((key) => options[key] !== undefined);
  if (flag) throw new UsageError(`Tier "${name}" sets its own ${flag}. Leave out --${flag}, or run with no tier.`);
  return mainRun(suite, name);
}

function qualifyGate(suite: Suite, lock: Lock, found: Watched): GateOutcome {
  const { toReview } = changesOf(suite, lock, found);
  const detail = toReview.length
    ? `${toReview.join("; ")}. If this run passes, sign it off with "canarygate review".`
    : "The model and the tools are those of the lock, so nothing awaits a review.";
  return { id: "review", status: "skipped", detail, exit: 3 };
}
