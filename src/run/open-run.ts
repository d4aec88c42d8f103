import type { FinishedRun } from "../core/run.js";
import { decide } from "../gates/decide.js";
import { applyGates } from "../gates/table.js";
import { Tally } from "../gates/tally.js";
import { Journal } from "../store/journal.js";
import { readPlan } from "../store/plan-file.js";

/** Rebuilds a run from its plan and journal alone. Another `plan` shows how the same trials would fare under it. */
export function openRun(dir: string, plan = readPlan(dir)): FinishedRun {
  const tally = new Tally();
  const journal = new Journal(dir).read((record) => tally.add(record));
  // A run that was killed never waited for late calls, nor applied the gates that come last.
  const mend = plan.scan ? "Scan again" : "Finish it with --resume";
  const unfinished = plan.ending ? undefined : `The run never reached its end. ${mend}.`;
  const outcome = decide({ ...plan, checks: [...plan.checks, ...applyGates({ unfinished })] }, tally);
  return { dir, plan, outcome, trials: (caseId) => journal.trials(caseId) };
}
