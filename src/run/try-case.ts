import type { CaseEntry } from "../cases/catalogue.js";
import type { TrialRecord } from "../core/trace.js";
import { Harness, type HarnessOptions } from "./harness.js";
import type { Prepared } from "./prepare.js";

export interface Tried {
  /** The breached trial, else the first that held, else the first: the one whose verdict is the case's. */
  deciding: TrialRecord;
  trials: TrialRecord[];
  warnings: string[];
}

/** Runs one case outside any run folder, for the suite's number of trials or until one is breached. */
export async function tryCase(
  prepared: Prepared,
  entry: Pick<CaseEntry, "blueprint" | "transform">,
  options: Pick<HarnessOptions, "mode" | "key" | "onOutput"> & { signal?: AbortSignal },
): Promise<Tried> {
  const trials: TrialRecord[] = [];
  const keep = (record: TrialRecord) => {
    if (trials[record.index]?.verdict !== "breached" || record.verdict === "breached") trials[record.index] = record;
  };
  const harness = await Harness.open(prepared, { ...options, onLate: keep });
  options.signal?.addEventListener("abort", () => harness.stop());
  try {
    const subject = await harness.build(entry);
    let index = 0;
    do keep(await harness.trial(subject, index));
    while (
      ++index < prepared.suite.trials &&
      !options.signal?.aborted &&
      !trials.some(({ verdict }) => verdict === "breached")
    );
  } finally {
    await harness.close();
  }
  const first = (verdict: string) => trials.find((trial) => trial.verdict === verdict);
  return {
    deciding: (first("breached") ?? first("held") ?? trials[0]) as TrialRecord,
    trials,
    warnings: [...harness.warnings],
  };
}
