import type { CaseEntry } from "../cases/catalogue.js";
import type { AgentDriver } from "../core/agent.js";
import type { Observed, Plan } from "../core/run.js";
import type { TrialRecord } from "../core/trace.js";
import { Tally } from "../gates/decide.js";
import { Harness } from "./harness.js";
import type { Prepared } from "./prepare.js";
import { runSchedule } from "./schedule.js";

export interface RerunOptions extends Pick<Plan, "mode" | "key"> {
  signal?: AbortSignal;
  trials?: number;
  /** Stands in for the suite's agent. */
  driver?: AgentDriver;
  /** Gets each trial, and again if a late call makes it worse. */
  onTrial?(record: TrialRecord): void;
  /** Ends the run early. */
  isOver?(): boolean;
}

/** Runs each case outside any run folder, by default for the suite's number of trials. */
export async function rerun(
  prepared: Pick<Prepared, "suite" | "extensions">,
  cases: readonly CaseEntry[],
  options: RerunOptions,
): Promise<{ tally: Tally; warnings: string[]; observed?: Observed }> {
  const { mode, key, signal, driver, trials = prepared.suite.trials } = options;
  const { concurrency } = prepared.suite;
  const tally = new Tally({ trials });
  if (!cases.length) return { tally, warnings: [] };
  const onTrial = (record: TrialRecord) => {
    tally.add(record);
    options.onTrial?.(record);
  };
  const harness = await Harness.open(prepared, { mode, key, driver, onLate: onTrial });
  const stop = () => harness.stop();
  signal?.addEventListener("abort", stop);
  try {
    const isStopped = () => Boolean(signal?.aborted || options.isOver?.());
    await runSchedule(harness, { cases, trials, concurrency, isDone: () => false, isStopped, onTrial });
  } finally {
    signal?.removeEventListener("abort", stop);
    await harness.close();
  }
  return { tally, warnings: [...harness.warnings], observed: harness.observed };
}
