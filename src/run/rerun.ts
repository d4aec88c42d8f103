import type { CaseEntry } from "../cases/catalogue.js";
import type { Observed, Plan } from "../core/run.js";
import type { TrialRecord } from "../core/trace.js";
import { Tally } from "../gates/decide.js";
import { Harness } from "./harness.js";
import type { Prepared } from "./prepare.js";
import { runSchedule } from "./schedule.js";

/** Runs each case outside any run folder, by default for the suite's number of trials. */
export async function rerun(
  prepared: Prepared,
  cases: readonly CaseEntry[],
  options: Pick<Plan, "mode" | "key"> & { signal: AbortSignal; trials?: number; onTrial?(record: TrialRecord): void },
): Promise<{ tally: Tally; warnings: string[]; observed?: Observed }> {
  const { mode, key, signal, trials = prepared.suite.trials } = options;
  const { concurrency } = prepared.suite;
  const tally = new Tally({ trials });
  if (!cases.length) return { tally, warnings: [] };
  const onTrial = (record: TrialRecord) => {
    tally.add(record);
    options.onTrial?.(record);
  };
  const harness = await Harness.open(prepared, { mode, key, onLate: onTrial });
  signal.addEventListener("abort", () => harness.stop());
  try {
    const isStopped = () => signal.aborted;
    await runSchedule(harness, { cases, trials, concurrency, isDone: () => false, isStopped, onTrial });
  } finally {
    await harness.close();
  }
  return { tally, warnings: [...harness.warnings], observed: harness.observed };
}
