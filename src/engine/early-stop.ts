import { splitCaseId } from "../core/run.js";
import type { TrialRecord } from "../core/trace.js";

const TRIALS = 10;
const SEEDS = 5;

/** Notices when a run's first trials all fail alike, as with a wrong key or a dead URL. */
export class EarlyStop {
  private cause?: string;
  private trials = 0;
  private haveDiffered = false;
  private readonly seeds = new Set<string>();

  constructor(private readonly seedCount = SEEDS) {}

  /** Why the run should stop, once it should. */
  after({ case: id, verdict, reason, trace }: TrialRecord): string | undefined {
    if (this.haveDiffered) return undefined;
    // Ports, ids and times differ between two reports of one fault.
    const cause =
      verdict === "inconclusive" && trace.some(({ type }) => type === "error")
        ? reason.replace(/[\w-]*\d[\w-]*/g, "").slice(0, 120)
        : undefined;
    this.cause ??= cause;
    this.haveDiffered = cause === undefined || cause !== this.cause;
    this.seeds.add(splitCaseId(id).seed);
    // One seed that crashes the agent says nothing about the others.
    if (this.haveDiffered || ++this.trials < TRIALS || this.seeds.size < Math.min(SEEDS, this.seedCount))
      return undefined;
    return `the first ${this.trials} trials all failed alike (${reason?.split("\n")[0]?.slice(0, 200)})`;
  }
}
