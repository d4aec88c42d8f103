// The stage that writes a run's plan, reports and outcome to its folder.
import path from "node:path";
import { messageOf } from "../core/errors.js";
import type { FinishedRun, Outcome } from "../core/run.js";
import { exitCodeOf } from "../gates/decide.js";
import { isPartial } from "../gates/notices.js";
import { applyGates } from "../gates/table.js";
import type { History } from "../reports/history.js";
import { REPORTS, type ReportName } from "../reports/table.js";
import { readHistory, writeOutcome } from "../store/outcome-file.js";
import { readPlan, writePlan } from "../store/plan-file.js";
import { writeWhole } from "../store/write-whole.js";
import type { ExecutedRun } from "./execute.js";

/** What cannot be written fails the gate `stored`, in all that is written after it. */
export async function report(
  { dir, plan, journal }: ExecutedRun,
  outcome: Outcome,
  reports: readonly ReportName[],
): Promise<FinishedRun> {
  const run: FinishedRun = { dir, plan, outcome, trials: (caseId) => journal.trials(caseId) };
  const unstored = journal.fault ? [journal.fault.message] : [];
  const writes = [
    () => writePlan(dir, plan),
    ...reports.map((name) => () => writeReport(run, name)),
    () => writeOutcome(dir, outcome),
  ];
  for (const write of writes) {
    try {
      await write();
    } catch (error) {
      unstored.push(messageOf(error));
      outcome.gates = [...outcome.gates.filter(({ id }) => id !== "stored"), ...applyGates({ unstored })];
      outcome.exitCode = exitCodeOf(outcome.gates);
    }
  }
  return run;
}

function historyOf({ dir, plan }: FinishedRun): History {
  return readHistory(dir, plan).map((past) => ({
    ...past,
    isPartial: isPartial(readPlan(path.resolve(dir, "..", past.name))),
  }));
}

export async function writeReport(run: FinishedRun, name: ReportName): Promise<void> {
  const { file, load } = REPORTS[name];
  const render = await load();
  const history = name === "html" ? historyOf(run) : [];
  writeWhole(path.join(run.dir, file), await render(run, history));
  run.reports = [...(run.reports ?? []), file];
}
