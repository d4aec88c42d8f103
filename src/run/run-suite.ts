import path from "node:path";
import type { Prepared } from "../cases/catalogue.js";
import { UsageError } from "../core/errors.js";
import type { FinishedRun } from "../core/run.js";
import type { Evidence } from "../gates/table.js";
import { claimFolder } from "../store/run-folder.js";
import { execute } from "./execute.js";
import { gate } from "./gate.js";
import { compareWithLock } from "./lock/compare.js";
import { noticesOf } from "./lock/notices.js";
import type { RunOptions } from "./options.js";
import { type PlannedRun, planRun, planSecondRun } from "./plan.js";
import { report } from "./report.js";
import { ON_CHANGE } from "./tiers.js";

/** `canarygate run`, from a prepared suite to its verdict. `second` is a tier's `onChange` run, if one was made. */
export async function runSuite(
  prepared: Prepared,
  options: RunOptions = {},
): Promise<FinishedRun & { second?: FinishedRun }> {
  const planned = await planRun(prepared, options);
  const release = claim(planned);
  try {
    const executed = await execute(prepared, planned, options);
    const { review, changes } = await compareWithLock(prepared, planned, executed.ending, options.signal);
    const { onChange, second } = await runOnChange(prepared, planned, changes, executed.ending.stopped, options);
    const notices = noticesOf(prepared.suite, planned, executed, changes);
    const outcome = await gate(executed, { review, onChange, ...notices }, prepared.extensions.gates);
    return { ...(await report(executed, outcome, planned.reports)), second };
  } finally {
    release();
  }
}

function claim({ dir, earlier }: PlannedRun): () => void {
  return claimFolder(dir, earlier ? undefined : "Name a new folder with --out, or finish that run with --resume.");
}

/** Makes a tier's second run if anything differs from the lock, in a folder inside the first's. */
async function runOnChange(
  prepared: Prepared,
  { dir, plan, lock, onChange: settings }: PlannedRun,
  changes: string[],
  stopped: string | undefined,
  options: RunOptions,
): Promise<{ onChange?: Evidence["onChange"]; second?: FinishedRun }> {
  if (!settings) return {};
  if (!lock) return { onChange: "no-lock" };
  if (plan.shard && plan.shard.index > 1) return { onChange: "other-shard" };
  const onChange = { changes, mode: settings.mode, watchesPrompts: prepared.suite.watch.prompts.length > 0 };
  if (!changes.length || stopped) return { onChange };
  let release: (() => void) | undefined;
  try {
    const planned = planSecondRun(prepared, settings, { ...options, out: path.join(dir, ON_CHANGE), key: plan.key });
    release = claim(planned);
    const executed = await execute(prepared, planned, options);
    const second = await report(executed, await gate(executed, {}, prepared.extensions.gates), planned.reports);
    return { onChange: { ...onChange, second }, second };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { onChange: { ...onChange, second: `It cannot start: ${error.message}` } };
  } finally {
    release?.();
  }
}
