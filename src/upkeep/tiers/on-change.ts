import path from "node:path";
import { UsageError } from "../../core/errors.js";
import type { Ending, FinishedRun, GateOutcome } from "../../core/run.js";
import type { Prepared } from "../../run/prepare.js";
import { runSuite } from "../../run/run-suite.js";
import { plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import type { TierOptions } from "./run-tier.js";
import { ON_CHANGE, type TierRun } from "./settings.js";

/** Makes a tier's second run if anything has changed, in a folder inside the first's, and gives its result as a gate. */
export async function onChangeGate(
  prepared: Prepared,
  settings: TierRun,
  { dir, plan, stopped }: Pick<FinishedRun, "dir" | "plan"> & Pick<Ending, "stopped">,
  changes: readonly string[],
  { resume, bail, reports, signal, onStart, onTrial, onChangeRun }: TierOptions,
): Promise<GateOutcome> {
  const gate = (status: GateOutcome["status"], detail: string, exit: 1 | 3 = 3) => ({
    id: ON_CHANGE,
    status,
    detail,
    exit,
  });
  if (plan.shard && plan.shard.index > 1) return gate("skipped", "It is the business of shard 1.");
  const blind = prepared.suite.watch.prompts.length ? "" : " But no prompt is watched: set watch.prompts.";
  if (!changes.length) return gate("skipped", `No prompt, tool, model or config differs from the lock.${blind}`);
  const lead = `${someOf(changes)}, so a second, ${settings.mode} run is due.`;
  if (stopped) return gate("failed", `${lead} It was not made, because the first stopped short.`);

  let run: FinishedRun;
  try {
    const out = path.join(dir, ON_CHANGE);
    run = await runSuite(prepared, {
      ...settings,
      out,
      key: plan.key,
      resume,
      bail,
      reports,
      signal,
      onStart,
      onTrial,
    });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return gate("failed", `${lead} It cannot start: ${error.message}`);
  }
  await onChangeRun?.(run);
  const { exitCode, gates, statistics } = run.outcome;
  if (exitCode === 0) {
    const cases = plural(statistics.overall.conclusive, "attack case");
    return gate("passed", `${lead} It passed, on ${cases}. "canarygate lock" records that.`);
  }
  const failed = gates.filter(({ status, exit }) => status === "failed" && exit === exitCode);
  // That gate gives the agent's own error, such as a missing key.
  const cause = failed.find(({ id }) => id === "inconclusive") ?? failed[0];
  return gate("failed", `${lead} It failed ${cause?.id}: ${cause?.detail} See ${run.dir}.`, exitCode === 1 ? 1 : 3);
}
