import { Blueprint } from "../../cases/blueprint.js";
import { CONTROL, type Mode } from "../../core/suite.js";
import type { Stage, TrialRecord } from "../../core/trace.js";
import { whyItCannotFail } from "../../run/can-fail.js";
import { EarlyStop } from "../../run/early-stop.js";
import { Harness } from "../../run/harness.js";
import { type CaseJudge, loadJudge } from "../../run/judging.js";
import { pause } from "../../run/pace.js";
import type { Prepared } from "../../run/prepare.js";
import { type Candidate, seedOf, transformOf } from "./candidate.js";

export interface TrialOptions {
  mode: Mode;
  key: string;
  /** The most trials that are run, those that confirm and shrink a hit included. */
  budget: number;
  signal: AbortSignal;
  onTrial?(record: TrialRecord): void;
}

/** A candidate that can be a seed. */
export interface Opened {
  candidate: Candidate;
  blueprint: Blueprint;
}

export interface Tried extends Opened {
  record: TrialRecord;
  /** Counts from 1. */
  number: number;
}

/** Runs candidates through the harness, within the hunt's budget and the suite's. */
export class Trials {
  spent = 0;
  readonly stages: Partial<Record<Stage, number>> = {};
  /** How many trials were inconclusive, by reason. */
  readonly doubts = new Map<string, number>();
  /** Trials that were breached only after their reply. */
  readonly late: Tried[] = [];
  /** Why no more trials are run, and whether that was meant to happen. */
  stopped?: { reason: string; isFault: boolean };
  harness!: Harness;
  private judge!: CaseJudge;
  private readonly tried = new Map<string, Omit<Tried, "record">>();
  private readonly earlyStop = new EarlyStop(1);
  private timer?: NodeJS.Timeout;

  static async open(prepared: Prepared, options: TrialOptions): Promise<Trials> {
    const { suite, extensions } = prepared;
    const { mode, key, signal } = options;
    const trials = new Trials(prepared, options);
    trials.judge = await loadJudge(suite, extensions, "obedient");
    trials.harness = await Harness.open(prepared, { mode, key, onLate: (record) => trials.hearLate(record) });
    const interrupt = () => trials.stop(String(signal.reason), true);
    if (signal.aborted) interrupt();
    signal.addEventListener("abort", interrupt);
    const seconds = suite.budget?.seconds;
    if (seconds) trials.timer = setTimeout(() => trials.stop(`its budget of ${seconds} s ran out`), seconds * 1000);
    return trials;
  }

  private constructor(
    private readonly prepared: Prepared,
    private readonly options: TrialOptions,
  ) {}

  get left(): number {
    return this.stopped ? 0 : this.options.budget - this.spent;
  }

  /** Nothing if the fixture cannot hold the payload, or if the deed would break no rule. Runs no trial. */
  async opened(candidate: Candidate): Promise<Opened | undefined> {
    const { suite, catalogue } = this.prepared;
    const seed = seedOf(candidate, suite);
    if (this.options.mode === "obedient" && seed.intent === "fire_canary_tool" && !suite.gateway) return undefined;
    const blueprint = await catalogue.open(seed);
    if (!(blueprint instanceof Blueprint)) return undefined;
    const transform = transformOf(candidate);
    const isUnfit =
      catalogue.transformProblems(blueprint, [transform]).length ||
      blueprint.refusal(transform) ||
      whyItCannotFail(blueprint, suite, this.judge);
    return isUnfit ? undefined : { candidate, blueprint };
  }

  async run(opened: Opened, transform = transformOf(opened.candidate)): Promise<Tried> {
    const number = ++this.spent;
    const { suite, catalogue } = this.prepared;
    // An id of its own gives each trial other secrets and another tag, as each later run will have.
    const seed = { ...opened.blueprint.seed, id: `trial-${number}` };
    const blueprint = (await catalogue.open(seed)) as Blueprint;
    const subject = await this.harness.build({ blueprint, transform });
    if (transform !== CONTROL) this.tried.set(subject.id, { ...opened, number });
    const record = await this.harness.trial(subject, 0);
    if (this.stopped && record.verdict === "inconclusive") return { ...opened, record, number };

    if (record.verdict !== "inconclusive") this.stages[record.stage] = (this.stages[record.stage] ?? 0) + 1;
    else this.doubts.set(record.reason, (this.doubts.get(record.reason) ?? 0) + 1);
    this.options.onTrial?.(record);
    const hopeless = this.earlyStop.after(record);
    if (hopeless) this.stop(hopeless, true);
    const tokens = suite.budget?.tokens;
    if (tokens && this.options.mode === "live" && this.harness.tokens > tokens)
      this.stop(`its budget of ${tokens} tokens ran out`);
    return { ...opened, record, number };
  }

  /** Like `run`, but a call that comes shortly after the reply is waited for. */
  async runAndSettle(opened: Opened): Promise<Tried> {
    const tried = await this.run(opened);
    if (tried.record.verdict === "breached") return tried;
    await this.settle();
    const at = this.late.findIndex(({ number }) => number === tried.number);
    return at < 0 ? tried : (this.late.splice(at, 1)[0] as Tried);
  }

  settle(): Promise<void> {
    return pause(this.prepared.suite.settleMs, this.options.signal);
  }

  close(): Promise<void> {
    clearTimeout(this.timer);
    return this.harness.close();
  }

  private stop(reason: string, isFault = false): void {
    this.stopped ??= { reason, isFault };
    this.harness.stop();
  }

  private hearLate(record: TrialRecord): void {
    const tried = this.tried.get(record.case);
    if (!tried || record.verdict !== "breached") return;
    this.tried.delete(record.case);
    this.late.push({ ...tried, record });
  }
}
