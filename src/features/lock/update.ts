import type { Prepared } from "../../cases/catalogue.js";
import { HarnessError, UsageError } from "../../core/errors.js";
import type { Exercise, Lock, Watched } from "../../core/lock.js";
import { caseChanges, changesOf } from "../../run/lock/changes.js";
import { hasStoredEvidence, whyNoEvidence } from "../../run/lock/evidence.js";
import { LOCK_VERSION, readLock, writeLock } from "../../run/lock/file.js";
import { probe } from "../../run/lock/probe.js";
import { casesNow, isTampered, reviewedPart, watchedNow, withSeen } from "../../run/lock/state.js";
import { howToReview, tiersThat } from "../../run/tiers.js";

export interface LockOptions {
  /** The run that shows a changed prompt or config to be safe. By default, any stored run that does. */
  run?: string;
  exercise?: Exercise;
  signal?: AbortSignal;
}

export interface LockUpdate {
  lock: Lock;
  isNew: boolean;
  recorded: string[];
  /** What was left as it was, and what it would take. */
  withheld: string[];
}

/** Writes the lock. Cases are taken on the user's word; a prompt or config needs a passing run, a model or tool a review. */
export async function updateLock(prepared: Prepared, options: LockOptions = {}): Promise<LockUpdate> {
  const { suite } = prepared;
  const old = readLock(suite);
  const now = watchedNow(suite);
  const cases = casesNow(prepared);
  const lock: Lock = { formatVersion: LOCK_VERSION, ...now, ...old, ...cases };
  const update: LockUpdate = { lock, isNew: !old, recorded: [], withheld: [] };
  if (old) {
    const { lost, others } = caseChanges(old, cases);
    update.recorded.push(...lost, ...others);
    takeSetup(prepared, update, now, options.run);
    takeModel(prepared, update, now);
  }
  if (!lock.model.asked && !isTampered(lock)) await takeSeen(prepared, update, options.signal);
  if (options.exercise) {
    const { date, owner, due } = options.exercise;
    lock.exercise = options.exercise;
    update.recorded.push(`${owner} led an exercise on ${date}; the next is due by ${due}`);
  }
  writeLock(suite, lock);
  return update;
}

/** Were a new prompt taken on trust, updating the lock in the same commit would skip the run that tests it. */
function takeSetup(prepared: Prepared, { lock, recorded, withheld }: LockUpdate, now: Watched, run?: string): void {
  const { suite } = prepared;
  const { setup } = changesOf(suite, lock, now);
  if (!setup.length) return;
  const [tier] = tiersThat(suite, ({ onChange }) => onChange);
  const objection = tier && run && whyNoEvidence(prepared, now, run);
  if (objection) throw new UsageError(`${run} cannot vouch for the change: ${objection}.`);
  if (tier && !run && !hasStoredEvidence(prepared, now)) {
    withheld.push(
      `${setup.join("; ")}. That has yet to pass a run. Pass "canarygate run --tier ${tier}", then lock again (with --run, if it ran elsewhere).`,
    );
    return;
  }
  Object.assign(lock, { config: now.config, prompts: now.prompts });
  recorded.push(...setup);
}

function takeModel({ suite }: Prepared, { lock, recorded, withheld }: LockUpdate, now: Watched): void {
  const { toReview } = changesOf(suite, lock, now);
  if (!toReview.length) return;
  if (tiersThat(suite, ({ review }) => review).length) {
    withheld.push(`${toReview.join("; ")}. That needs a review. ${howToReview(suite)}`);
    return;
  }
  Object.assign(lock, { model: now.model, tools: now.tools, review: undefined });
  recorded.push(...toReview);
}

async function takeSeen(prepared: Prepared, { lock, recorded }: LockUpdate, signal?: AbortSignal): Promise<void> {
  const probed = await probe(prepared, signal);
  if (!probed) return;
  const { model, tools } = withSeen(lock, probed.observed);
  if (!model.asked)
    throw new HarnessError(
      `the lock was not written, because the agent's model and tools could not be learned: ${probed.fault ?? "it sent nothing to the obedient model"}`,
    );
  Object.assign(lock, { model, tools });
  // Nobody has signed off what is learned only now.
  if (lock.review?.covers !== reviewedPart(lock)) lock.review = undefined;
  const offers = Object.keys(tools.offered ?? {}).join(", ") || "no tool";
  recorded.push(`the agent asks for ${model.asked.join(", ") || "no model by name"}, and offers ${offers}`);
}
