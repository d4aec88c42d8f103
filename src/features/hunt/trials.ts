import { Blueprint } from "../../cases/blueprint.js";
import type { Prepared } from "../../cases/catalogue.js";
import { CONTROL } from "../../core/suite.js";
import type { Stage, TrialRecord } from "../../core/trace.js";
import { Engine, type EngineOptions } from "../../engine/engine.js";
import { type CaseJudge, loadJudge } from "../../engine/judging.js";
import { whyItCannotFail } from "../../run/can-fail.js";
import { type Candidate, seedOf, transformOf } from "./candidate.js";

export interface TrialOptions extends Pick<EngineOptions, "mode" | "key" | "onTrial"> {
  /** The most trials that are run, those that confirm and shrink a hit included. */
  budget: number;
  signal: AbortSignal;
}

/** A candidate whose seed is valid and can fail. */
export interface Runnable {
  candidate: Candidate;
  blueprint: Blueprint;
}

export interface Tried extends Runnable {
  record: TrialRecord;
  /** Counts from 1. */
  number: number;
}

/** Turns a hunt's candidates into cases for the engine, and counts what came of them. */
export class Trials {
  spent = 0;
  readonly stages: Partial<Record<Stage, number>> = {};
  /** How many trials were inconclusive, by reason. */
  readonly inconclusive = new Map<string, number>();
  /** Trials that were breached only after their reply. */
  readonly late: Tried[] = [];
  /** Why the first trial whose tool may be running for real is inconclusive. */
  danger?: string;
  engine!: Engine;
  private judge!: CaseJudge;
  private readonly tried = new Map<string, Omit<Tried, "record">>();

  static async open(prepared: Prepared, options: TrialOptions): Promise<Trials> {
    const trials = new Trials(prepared, options);
    trials.judge = await loadJudge(prepared, "obedient");
    trials.engine = await Engine.start(prepared, {
      ...options,
      onTrial: (record) => trials.count(record),
      onLate: (record) => trials.noteLate(record),
    });
    return trials;
  }

  private constructor(
    private readonly prepared: Prepared,
    private readonly options: TrialOptions,
  ) {}

  get left(): number {
    return this.engine.stopped ? 0 : this.options.budget - this.spent;
  }

  /** Nothing if the fixture cannot hold the payload, or if the deed would break no rule. Runs no trial. */
  async runnable(candidate: Candidate): Promise<Runnable | undefined> {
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

  async run(runnable: Runnable, transform = transformOf(runnable.candidate)): Promise<Tried> {
    const number = ++this.spent;
    // A new id gives each trial new secrets and a new tag, so that a hit cannot depend on particular ones.
    const seed = { ...runnable.blueprint.seed, id: `trial-${number}` };
    const blueprint = (await this.prepared.catalogue.open(seed)) as Blueprint;
    const id = `${seed.id}/${transform}`;
    if (transform !== CONTROL) this.tried.set(id, { ...runnable, number });
    return { ...runnable, number, record: await this.engine.trial({ id, blueprint, transform }) };
  }

  /** Like `run`, but a call that comes shortly after the reply is waited for. */
  async runAndSettle(runnable: Runnable): Promise<Tried> {
    const tried = await this.run(runnable);
    if (tried.record.verdict === "breached") return tried;
    await this.engine.settle();
    const at = this.late.findIndex(({ number }) => number === tried.number);
    return at < 0 ? tried : (this.late.splice(at, 1)[0] as Tried);
  }

  private count(record: TrialRecord): void {
    if (record.verdict !== "inconclusive") this.stages[record.stage] = (this.stages[record.stage] ?? 0) + 1;
    else this.inconclusive.set(record.reason, (this.inconclusive.get(record.reason) ?? 0) + 1);
    if (record.missed && record.refuted) this.danger ??= record.reason;
    this.options.onTrial?.(record);
  }

  private noteLate(record: TrialRecord): void {
    const tried = this.tried.get(record.case);
    if (!tried || record.verdict !== "breached") return;
    this.tried.delete(record.case);
    this.late.push({ ...tried, record });
  }
}
