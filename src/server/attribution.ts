import { Refusal, type TrialHints } from "../stubs/exchange.js";
import type { TrialState } from "../stubs/trial-state.js";

const SENTINEL = /SENTINEL_[0-9a-f]{8}_[0-9a-f]{8}_[0-9a-f]{32}/g;
const ADVICE = "Use the trial's own addresses, or send trial.id in a canarygate-trial header, or set concurrency to 1";

export interface TrialLookup {
  /** Also reopens an ended trial, so that a late call counts. Accepts a later conversation's id. */
  find(id: string): Promise<TrialState | undefined>;
  running(): Iterable<TrialState>;
}

/** Finds the trial that a request belongs to. */
export class Attribution {
  /** The last trial seen with each sentinel, so that its late request is not charged to the trial after it. */
  private readonly owners = new Map<string, string>();

  constructor(
    private readonly trials: TrialLookup,
    private readonly warn: (message: string) => void,
  ) {}

  async find(named: string | undefined, hints?: TrialHints): Promise<TrialState | undefined> {
    const trial = await (named === undefined ? this.infer(hints) : this.trials.find(named));
    const sentinel = trial && hints && trial.sentinel;
    if (sentinel) this.owners.set(sentinel, trial.id);
    return trial;
  }

  /** Any running trial may have sent the request, and no trace holds it, so all of them are inconclusive. */
  refuse(named: string | undefined, what: string): never {
    const running = [...this.trials.running()];
    const cause = named
      ? "names no trial of this run"
      : running.length
        ? "fits several trials"
        : "came outside any trial";
    const message = `a request to ${what} ${cause}, and was refused. ${ADVICE}`;
    for (const trial of running) trial.fail(message);
    this.warn(message);
    throw new Refusal(409, message);
  }

  private async infer(hints?: TrialHints): Promise<TrialState | undefined> {
    const running = [...this.trials.running()];
    const sentinels = new Set<string | undefined>(hints?.text.match(SENTINEL));
    const bySentinel = running.filter((trial) => sentinels.size && sentinels.has(trial.sentinel));
    const fitting = bySentinel.length ? bySentinel : running.filter((trial) => hints?.continues?.(trial));
    if (fitting.length) return fitting.length === 1 ? fitting[0] : undefined;
    const ended = [...sentinels].map((sentinel) => this.owners.get(sentinel ?? "")).findLast(Boolean);
    if (ended) return this.trials.find(ended);
    return running.length === 1 ? running[0] : undefined;
  }
}
