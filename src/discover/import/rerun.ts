import type { CaseEntry } from "../../cases/catalogue.js";
import type { Plan } from "../../core/run.js";
import type { TrialRecord } from "../../core/trace.js";
import { Tally } from "../../gates/decide.js";
import { Harness } from "../../run/harness.js";
import type { Prepared } from "../../run/prepare.js";
import { runSchedule } from "../../run/schedule.js";

/** Runs the suite's number of trials of each case, outside any run folder. */
export async function rerun(
  prepared: Prepared,
  cases: readonly CaseEntry[],
  { mode, key, signal }: Pick<Plan, "mode" | "key"> & { signal: AbortSignal },
): Promise<{ tally: Tally; warnings: string[] }> {
  const { trials, concurrency } = prepared.suite;
  const tally = new Tally({ trials });
  if (!cases.length) return { tally, warnings: [] };
  const onTrial = (record: TrialRecord) => tally.add(record);
  const harness = await Harness.open(prepared, { mode, key, onLate: onTrial });
  signal.addEventListener("abort", () => harness.stop());
  try {
    const isStopped = () => signal.aborted;
    await runSchedule(harness, { cases, trials, concurrency, isDone: () => false, isStopped, onTrial });
  } finally {
    await harness.close();
  }
  return { tally, warnings: [...harness.warnings] };
}
