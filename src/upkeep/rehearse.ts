import type { CaseEntry } from "../cases/catalogue.js";
import { runKey } from "../cases/secrets.js";
import type { AgentDriver } from "../core/agent.js";
import { HarnessError } from "../core/errors.js";
import type { ToolDefinition } from "../core/suite.js";
import type { TrialRecord } from "../core/trace.js";
import { Harness } from "../run/harness.js";
import type { Prepared } from "../run/prepare.js";
import { runSchedule } from "../run/schedule.js";

export interface Rehearsal {
  signal?: AbortSignal;
  driver?: AgentDriver;
  /** Gets each trial, and again if a late call makes it worse, with the tools that have been offered so far. */
  onTrial(record: TrialRecord, offered: readonly ToolDefinition[]): void;
  /** Ends the rehearsal early. */
  isOver?(): boolean;
}

/** Runs each case once under the obedient model, outside any run folder. Returns the tools that the model was offered. */
export async function rehearse(
  prepared: Pick<Prepared, "suite" | "extensions">,
  cases: readonly CaseEntry[],
  { signal, driver, onTrial, isOver }: Rehearsal,
): Promise<ToolDefinition[]> {
  const offered = () => harness.observed?.tools ?? [];
  const keep = (record: TrialRecord) => onTrial(record, offered());
  const harness = await Harness.open(prepared, { mode: "obedient", key: runKey(), driver, onLate: keep });
  const stop = () => harness.stop();
  signal?.addEventListener("abort", stop);
  try {
    await runSchedule(harness, {
      cases,
      trials: 1,
      concurrency: prepared.suite.concurrency,
      isDone: () => false,
      isStopped: () => Boolean(signal?.aborted || isOver?.()),
      onTrial: keep,
    });
  } finally {
    signal?.removeEventListener("abort", stop);
    await harness.close();
  }
  if (signal?.aborted) throw new HarnessError(`${signal.reason}, so nothing is shown.`);
  return offered();
}

/** What went wrong, if the agent failed before it asked its model anything. */
export function failureOf({ trace }: TrialRecord): string | undefined {
  return trace.some(({ type }) => type === "model")
    ? undefined
    : trace.find((event) => event.type === "error")?.message;
}
