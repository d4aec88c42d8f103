// Gathers what the gates `lock`, `review` and `on-change` read.

import type { Prepared } from "../../cases/catalogue.js";
import { select } from "../../cases/select.js";
import { UsageError } from "../../core/errors.js";
import type { Lock, Watched } from "../../core/lock.js";
import { type Ending, type Plan, splitCaseId } from "../../core/run.js";
import type { Tier } from "../../core/suite.js";
import type { Evidence } from "../../gates/table.js";
import { readText } from "../../suite/yaml-file.js";
import { howToReview } from "../tiers.js";
import { caseChanges, changesOf } from "./changes.js";
import { lockFile } from "./file.js";
import { probe } from "./probe.js";
import { casesNow, isTampered, withSeen } from "./state.js";

export function lockEvidence(prepared: Prepared, lock: Lock, now: Watched): Evidence["lock"] {
  const { lost, others } = caseChanges(lock, casesNow(prepared));
  const { setup, toReview } = changesOf(prepared.suite, lock, now);
  if (!setup.length) requireLastCases(prepared, lock);
  return { locked: Object.keys(lock.cases).length, lost, changes: [...toReview, ...setup, ...others] };
}

/** A lock with its version first can lose its last lines unseen. An unchanged seed and config still have those cases. */
function requireLastCases(prepared: Prepared, lock: Lock): void {
  const file = lockFile(prepared.suite);
  if (/formatVersion.*\s*$/.test(readText(file))) return;
  const [cut = ""] = select(prepared, {})
    .cases.flatMap(({ id }) => (lock.cases[id] ? [] : id))
    .sort();
  const { seed } = splitCaseId(cut);
  if (cut > (Object.keys(lock.cases).at(-1) ?? "") && lock.seeds[seed] === casesNow(prepared).seeds[seed])
    throw new UsageError({ file, message: `is cut short: it lacks ${cut}. Restore it from version control.` });
}

/** Compares the lock with the files, and with what the agent sent to the obedient model in this run. */
export async function compareWithLock(
  prepared: Prepared,
  { plan, earlier, lock, review: role }: { plan: Plan; earlier?: Plan; lock?: Lock; review?: Tier["review"] },
  { observed }: Pick<Ending, "observed">,
  signal?: AbortSignal,
): Promise<{ review?: Evidence["review"]; changes: string[] }> {
  const { suite } = prepared;
  if (!lock || !plan.watched) return { review: role && "no-lock", changes: [] };
  const seesRequests = role === "require" && plan.mode === "obedient";
  // What a killed run saw of the model was never stored, so the agent is asked again.
  const seen = seesRequests && earlier && !earlier.ending ? (await probe(prepared, signal))?.observed : observed;
  const found = seesRequests ? withSeen(plan.watched, seen) : plan.watched;
  const { setup, toReview } = changesOf(suite, lock, found);
  const changes = [...setup, ...toReview];
  if (!role || (role === "qualify" && plan.shard && plan.shard.index > 1)) return { changes };
  const signOff = { lock, isTampered: isTampered(lock), howToReview: howToReview(suite) };
  return { changes, review: { ...signOff, role, seesRequests, model: found.model, changes: toReview } };
}
