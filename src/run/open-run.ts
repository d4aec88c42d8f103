import type { FinishedRun } from "../core/run.js";
import { decide, Tally } from "../gates/decide.js";
import { Journal } from "../store/journal.js";
import { readPlan } from "../store/plan-file.js";

/** Rebuilds a run from its plan and journal alone. Another `plan` shows how the same trials would fare under it. */
export function openRun(dir: string, plan = readPlan(dir)): FinishedRun {
  const tally = new Tally(plan);
  const journal = new Journal(dir, (record) => tally.add(record));
  // A run that was killed never waited for late calls, nor applied the gates that come last.
  const unfinished = {
    id: "finished",
    status: "failed",
    detail: `The run never reached its end. ${plan.scan ? "Scan again" : "Finish it with --resume"}.`,
    exit: 3,
  } as const;
  const outcome = decide(plan.ending ? plan : { ...plan, checks: [...plan.checks, unfinished] }, tally);
  return { dir, plan, outcome, trials: (caseId) => journal.trials(caseId) };
}
