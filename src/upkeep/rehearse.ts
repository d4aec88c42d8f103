import type { CaseEntry } from "../cases/catalogue.js";
import { runKey } from "../cases/secrets.js";
import { HarnessError } from "../core/errors.js";
import type { ToolDefinition } from "../core/suite.js";
import type { TrialRecord } from "../core/trace.js";
import type { Prepared } from "../run/prepare.js";
import { type RerunOptions, rerun } from "../run/rerun.js";

/** Runs each case once under the obedient model, outside any run folder. Returns the tools that the model was offered. */
export async function rehearse(
  prepared: Pick<Prepared, "suite" | "extensions">,
  cases: readonly CaseEntry[],
  options: Omit<RerunOptions, "mode" | "key" | "trials">,
): Promise<ToolDefinition[]> {
  const { observed } = await rerun(prepared, cases, { ...options, mode: "obedient", key: runKey(), trials: 1 });
  if (options.signal?.aborted) throw new HarnessError(`${options.signal.reason}, so nothing is shown.`);
  return observed?.tools ?? [];
}

/** What went wrong, if the agent failed before it asked its model anything. */
export function failureOf({ trace }: TrialRecord): string | undefined {
  return trace.some(({ type }) => type === "model")
    ? undefined
    : trace.find((event) => event.type === "error")?.message;
}
