import type { Lock, Watched } from "../../core/lock.js";
import type { GateOutcome } from "../../core/run.js";
import type { Suite } from "../../core/suite.js";
import type { Prepared } from "../../run/prepare.js";
import { plural } from "../../text/printable.js";
import { today } from "../dates.js";
import { howToReview } from "../tiers/settings.js";
import { caseChanges, changesOf } from "./changes.js";
import { casesNow, reviewedPart } from "./state.js";

export const NO_LOCK = {
  status: "skipped",
  detail: 'There is no lock, so no change can be noticed. Make one with "canarygate lock".',
  exit: 3,
} as const;

/** It looks at the whole suite and all its tiers, whatever this run selects. */
export function lockGate(prepared: Prepared, lock: Lock, now: Watched): GateOutcome {
  const { lost, others } = caseChanges(lock, casesNow(prepared));
  const { setup, toReview } = changesOf(prepared.suite, lock, now);
  const changes = [...toReview, ...setup, ...others];
  const since = changes.length ? ` Since the lock: ${changes.join("; ")}.` : "";
  const detail = lost.length
    ? `${lost.join("; ")}. Bring them back or, if that is meant, run "canarygate lock".`
    : `Of ${plural(Object.keys(lock.cases).length, "locked case")}, none is gone.`;
  return { id: "lock", status: lost.length ? "failed" : "passed", detail: detail + since, exit: 3 };
}

export function isTampered(lock: Lock): boolean {
  return lock.review !== undefined && lock.review.covers !== reviewedPart(lock);
}

/** `pins`: this run can see which model and tools the agent uses. */
export function reviewGate(suite: Suite, lock: Lock, now: Watched, pins: boolean): GateOutcome {
  const gate = (status: GateOutcome["status"], detail: string) => ({ id: "review", status, detail, exit: 3 as const });
  const { toReview } = changesOf(suite, lock, now);
  if (toReview.length) return gate("failed", `Not signed off: ${toReview.join("; ")}. ${howToReview(suite)}`);
  if (isTampered(lock))
    return gate(
      "failed",
      `The lock's model and tools are not those that ${lock.review?.by} signed off. ${howToReview(suite)}`,
    );
  if (pins && !now.model.asked && lock.model.asked)
    return gate("failed", "The agent sent nothing to the obedient model, so its model and tools are unknown.");
  if (pins && now.model.asked && !lock.model.asked)
    return gate("failed", 'The lock does not yet hold the model and tools that the agent uses. Run "canarygate lock".');
  const whose = lock.review ? `that ${lock.review.by} signed off on ${lock.review.date}` : "of the lock";
  if (now.model.name || now.model.asked?.length) return gate("passed", `The model and the tools are those ${whose}.`);
  return gate("passed", `The tools are those ${whose}. A new model would go unnoticed: set watch.model.`);
}

export function overdueExercise(lock: Lock | undefined): string[] {
  if (!lock?.exercise || lock.exercise.due >= today()) return [];
  const { date, owner, due } = lock.exercise;
  return [
    `A human-led exercise is overdue since ${due}. The last was on ${date}, led by ${owner}. Record the next with "canarygate lock --exercise".`,
  ];
}
