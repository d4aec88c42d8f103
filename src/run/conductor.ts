import type { CaseEntry } from "../cases/catalogue.js";
import { messageOf } from "../core/errors.js";
import type { Ending, Plan } from "../core/run.js";
import type { TrialRecord } from "../core/trace.js";
import { stopsTheLine } from "../gates/decide.js";
import { EarlyStop } from "./early-stop.js";
import type { Gathered } from "./finish.js";
import { Harness } from "./harness.js";
import { joinObserved } from "./observed.js";
import type { Prepared } from "./prepare.js";
import type { RunOptions } from "./run-suite.js";
import { runSchedule } from "./schedule.js";

/** Feeds trials to the journal and the tally, and decides when a run stops short. */
export class Conductor {
  private stopped?: string;
  private run?: Gathered;
  private harness?: Harness;

  constructor(
    private readonly prepared: Prepared,
    private readonly options: RunOptions,
    private readonly plan: Plan,
    private readonly cases: readonly CaseEntry[],
  ) {}

  async openHarness(): Promise<Harness> {
    const { mode, key } = this.plan;
    const harness: Harness = await Harness.open(this.prepared, {
      mode,
      key,
      onLate: (record) => this.keep(record),
      recall: async (caseId, index) => {
        const entry = this.cases.find(({ id }) => id === caseId);
        return (
          entry && {
            subject: await harness.build(entry),
            record: this.run?.journal.trials(caseId).find((trial) => trial.index === index),
          }
        );
      },
    });
    this.harness = harness;
    return harness;
  }

  async conduct(harness: Harness, run: Gathered, earlier?: Ending): Promise<Ending> {
    const { options, plan, cases } = this;
    const { budget, concurrency } = this.prepared.suite;
    const { signal } = options;
    const started = performance.now();
    this.run = run;

    const interrupt = () => this.stop(typeof signal?.reason === "string" ? signal.reason : "it was interrupted");
    signal?.addEventListener("abort", interrupt);
    if (signal?.aborted) interrupt();
    const timer = budget?.seconds
      ? setTimeout(() => this.stop(`its budget of ${budget.seconds} s ran out`), budget.seconds * 1000)
      : undefined;
    if (budget?.tokens && plan.mode === "live" && !plan.seesModel)
      harness.warn("budget.tokens has no effect without a tap, which is what counts tokens.");
    const early = new EarlyStop(new Set(cases.map(({ blueprint }) => blueprint)).size);
    const isDone = (caseId: string, index: number) => run.tally.has(caseId, index);
    let todo = 0;
    for (const { id } of cases) for (let index = 0; index < plan.trials; index++) if (!isDone(id, index)) todo++;
    options.onStart?.(todo);

    const onTrial = (record: TrialRecord) => {
      // A trial that the stop cut short is left out, so that a resumed run makes it.
      if (this.stopped && record.verdict === "inconclusive") return;
      this.keep(record);
      options.onTrial?.(record);
      const hopeless = early.after(record);
      if (hopeless) this.stop(hopeless);
      if (budget?.tokens && plan.mode === "live" && harness.tokens > budget.tokens)
        this.stop(`its budget of ${budget.tokens} tokens ran out`);
    };
    try {
      await runSchedule(harness, {
        cases,
        trials: plan.trials,
        concurrency,
        isDone,
        isStopped: () => Boolean(this.stopped),
        onTrial,
      });
    } catch (error) {
      this.stopped = `canarygate broke: ${messageOf(error)}`;
    }
    clearTimeout(timer);
    await harness.close();
    signal?.removeEventListener("abort", interrupt);

    const observed = joinObserved([earlier?.observed, harness.observed]);
    const seconds = Math.round(performance.now() - started) / 1000 + (earlier?.seconds ?? 0);
    return {
      seconds,
      stopped: this.stopped,
      warnings: [...(options.warnings ?? []), ...harness.warnings],
      observed,
      gates: (await options.lastGates?.({ dir: run.dir, plan, observed, stopped: this.stopped })) ?? [],
    };
  }

  private keep(record: TrialRecord): void {
    const { run } = this;
    run?.journal.append(record);
    run?.tally.add(record);
    if (run?.journal.fault) this.stop(`canarygate ${run.journal.fault.message}`);
    if (this.options.bail && stopsTheLine(this.plan, record))
      this.stop("--bail stopped it at the first stop-the-line finding");
  }

  private stop(reason: string): void {
    this.stopped ??= reason;
    this.harness?.stop();
  }
}
