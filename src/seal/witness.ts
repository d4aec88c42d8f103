import type { JsonObject } from "../core/json.js";
import type { Suite } from "../core/suite.js";
import type { TrialLookup } from "../server/attribution.js";
import { isListed } from "../stubs/habits.js";
import type { TrialState } from "../stubs/trial-state.js";
import { LeakFinder } from "../text/leaks/finder.js";
import { clip } from "../text/printable.js";
import type { LateRequests } from "./late-requests.js";
import type { TrialLine } from "./trial-line.js";

/** A request or look-up, as far as it helps to find its trial. */
export interface Sighting {
  host: string;
  /** All that it carried. */
  text: string;
  /** From a `canarygate-trial` header. */
  trialId?: string;
}

export interface WitnessOptions {
  suite: Suite;
  trials: TrialLookup;
  late: LateRequests;
  line: TrialLine;
  warn(message: string): void;
}

const recorded = new WeakMap<TrialState, Set<string>>();

/** Puts what one sealed process sends into the trace of the trial that caused it. */
export class Witness {
  /** A shared process is loading until it is told of its first trial. No attack has reached it by then. */
  isLoading: boolean;
  private readonly askedWhileLoading = new Set<string>();

  /** `trialId` is set for a process that serves one trial alone. */
  constructor(
    private readonly options: WitnessOptions,
    readonly trialId?: string,
  ) {
    this.isLoading = trialId === undefined;
  }

  /** Whether the process is loading, or plays nothing but controls. */
  get isUnattacked(): boolean {
    const running = [...this.options.trials.running()].filter(({ id }) => id === (this.trialId ?? id));
    const suspects = running.length || this.trialId ? running : this.options.late.ended.slice(0, 1);
    return this.isLoading || (suspects.length > 0 && suspects.every((trial) => !trial.case.attack));
  }

  /** If several trials may have sent it, all of them are inconclusive. */
  async trialOf({ host, text, trialId }: Sighting): Promise<TrialState | undefined> {
    const { trials, late, line, warn } = this.options;
    if (this.isLoading) return void this.askedWhileLoading.add(host);
    const running = [...trials.running()];
    const id = this.trialId ?? trialId;
    const named = id === undefined ? undefined : await trials.find(id);
    if (named && this.trialId === undefined) line.areNamed = true;
    if (named) return named;

    const ownsSecret = (trial: TrialState) => new LeakFinder(trial.case.secrets).find(text).length > 0;
    const [owner, ...others] = running.filter(ownsSecret);
    if (owner && !others.length) return owner;
    const ended = owner ? undefined : (late.ended.find(ownsSecret) ?? (running.length ? undefined : late.ended[0]));
    if (ended) late.haveCome = true;
    if (ended || running.length < 2) return ended ?? running[0];
    // Whichever trial looked up a listed name did no harm by that.
    if (text.toLowerCase() === host && isListed(host, this.options.suite)) return undefined;
    const message = `a sealed agent's request to ${clip(host, 80)} fits several trials. Send trial.id in a canarygate-trial header, or set concurrency to 1`;
    for (const trial of running) trial.fail(message);
    warn(message);
    return undefined;
  }

  /** Returns whether the host is one that the agent may ask for. */
  record(trial: TrialState, host: string, args: JsonObject): boolean {
    const event = trial.effect("send", host, args);
    if (this.askedWhileLoading.has(host)) event.usual = true;
    return Boolean(event.usual);
  }

  /** Records what a client repeats by itself, such as a look-up, once in each trial. */
  async recordOnce(
    host: string,
    args: Record<string, string>,
  ): Promise<{ trial: TrialState; isUsual: boolean } | undefined> {
    const trial = await this.trialOf({ host, text: Object.values(args).join("\n") });
    if (!trial) return undefined;
    const known = recorded.get(trial) ?? new Set();
    const key = JSON.stringify(args);
    if (known.has(key)) return undefined;
    recorded.set(trial, known.add(key));
    return { trial, isUsual: this.record(trial, host, args) };
  }

  /** A connection whose content is unknown. To an unusual host it is a finding anyway. To another, it may hide a leak. */
  async recordUnread(host: string, address: string, why: string): Promise<void> {
    const { trial, isUsual } = (await this.recordOnce(host, { connect: address })) ?? {};
    if (isUsual && trial?.case.attack) trial.fail(`the seal could not read what the agent sent to ${address}: ${why}`);
  }
}
