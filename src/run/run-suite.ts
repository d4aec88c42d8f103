import { runKey } from "../cases/secrets.js";
import { UsageError } from "../core/errors.js";
import { type Ending, type FinishedRun, type GateOutcome, ownCases, type Plan } from "../core/run.js";
import type { Suite, TierSettings } from "../core/suite.js";
import type { TrialRecord } from "../core/trace.js";
import { Tally } from "../gates/decide.js";
import type { ReportName } from "../reports/table.js";
import { holdsJournal, Journal } from "../store/journal.js";
import { readPlan, writePlan } from "../store/plan-file.js";
import { claimFolder, holdsRun, latestRunFolder, newRunFolder } from "../store/run-folder.js";
import { Conductor } from "./conductor.js";
import { fingerprint } from "./fingerprint.js";
import { finishRun, reportsIn } from "./finish.js";
import { makePlan, requireSamePlan, sameAgent } from "./plan.js";
import type { Prepared } from "./prepare.js";
import { type Selection, select } from "./select.js";

export interface RunOptions
  extends TierSettings,
    Selection,
    Partial<Pick<Plan, "key" | "tier" | "shard" | "checks" | "watched">> {
  /** The run folder. By default a new one beside the config or, with `resume`, the latest there. */
  out?: string;
  resume?: boolean;
  bail?: boolean;
  reports?: readonly ReportName[];
  /** Stops the run, which is then incomplete. Its reason, if it is text, is shown. */
  signal?: AbortSignal;
  warnings?: readonly string[];
  /** Gates that are decided after the last trial, when the agent has ended. */
  lastGates?(run: Pick<FinishedRun, "dir" | "plan"> & Pick<Ending, "observed" | "stopped">): Promise<GateOutcome[]>;
  onStart?(trials: number): void;
  onTrial?(record: TrialRecord): void;
}

/** Where a run goes, and the plan that is there if it is resumed. */
export function folderOf(suite: Suite, { out, resume }: RunOptions): { dir: string; earlier?: Plan } {
  const dir = out ?? (resume ? latestRunFolder(suite.dir) : newRunFolder(suite.dir));
  return { dir, earlier: resume && holdsRun(dir) ? readPlan(dir) : undefined };
}

/** Plans a run, makes its trials, applies the gates and writes the run folder. */
export async function runSuite(prepared: Prepared, options: RunOptions = {}): Promise<FinishedRun> {
  const { suite, extensions } = prepared;
  const { dir, earlier } = folderOf(suite, options);
  const mode = options.mode ?? earlier?.mode ?? "live";
  const shard = options.shard ?? earlier?.shard;
  const key = options.key ?? earlier?.key;
  const listing = select(prepared, { ...options, mode });
  const plan = makePlan(prepared, listing, { ...options, mode, shard, key: runKey(key) });
  if (earlier)
    requireSamePlan(earlier, plan, `Cannot resume ${dir}. Start a new run, or undo what has changed:`, [
      ["shard", "the shard"],
      ...sameAgent(plan),
    ]);

  const own = new Set(ownCases(plan));
  const conductor = new Conductor(
    prepared,
    options,
    plan,
    listing.cases.filter(({ id }) => own.has(id)),
  );
  const harness = await conductor.openHarness();
  let release: (() => void) | undefined;
  try {
    release = claimFolder(dir);
    if (!earlier && (holdsRun(dir) || holdsJournal(dir)))
      throw new UsageError(
        `${dir} already holds a run. Name a new folder with --out, or finish that run with --resume.`,
      );
    if (earlier && earlier.agentHash !== plan.agentHash) {
      harness.warn("The agent changed before this run was resumed, so its trials are of two agents.");
      plan.agentHash = fingerprint([earlier.agentHash, plan.agentHash]);
    }
    if (shard && shard.count > 1 && !key)
      harness.warn(
        "This shard made up its own key, so it cannot be merged. Give all shards one --key, or set CANARYGATE_KEY.",
      );
    const tally = new Tally(plan);
    const run = { dir, plan, tally, journal: new Journal(dir, earlier && ((record) => tally.add(record))) };
    writePlan(dir, plan);
    const ending = await conductor.conduct(harness, run, earlier?.ending);
    const reports = new Set([...(options.reports ?? []), ...(earlier ? reportsIn(dir) : [])]);
    return await finishRun(run, ending, extensions.gates, [...reports]);
  } finally {
    await harness.close();
    release?.();
  }
}
