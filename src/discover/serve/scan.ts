import fs from "node:fs";
import type { CaseEntry } from "../../cases/catalogue.js";
import { messageOf, UsageError } from "../../core/errors.js";
import type { FinishedRun, Plan } from "../../core/run.js";
import type { Seed } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { Tally } from "../../gates/decide.js";
import type { ReportName } from "../../reports/table.js";
import { finishRun } from "../../run/finish.js";
import { Harness } from "../../run/harness.js";
import { makePlan } from "../../run/plan.js";
import type { Prepared } from "../../run/prepare.js";
import { Refusal } from "../../sandbox/exchange.js";
import { holdsJournal, Journal } from "../../store/journal.js";
import { writePlan } from "../../store/plan-file.js";
import { claimFolder, holdsRun } from "../../store/run-folder.js";
import { scanGates } from "./gates.js";
import { promptCase } from "./host-seed.js";
import { promptsFile, type StoredPrompt } from "./prompts-file.js";
import { Turnstile } from "./turnstile.js";

/** The plan grows with each new prompt, and is written whole, so it is written no oftener than this. */
const PLAN_EVERY_MS = 1000;

export interface ScanOptions extends Pick<Plan, "key" | "mode"> {
  dir: string;
  onTrial(record: TrialRecord): void;
}

/** A run whose cases are not known beforehand: each prompt is one, and each request a trial of it. */
export class Scan {
  /** Settles, with the reason, when the scan cannot go on. */
  readonly halted: Promise<string>;
  private halt!: (reason: string) => void;
  private readonly cases = new Map<string, { entry: CaseEntry; trials: number; planned?: true }>();
  private readonly turnstile: Turnstile;
  private readonly tally = new Tally({ trials: 1 });
  private readonly started = performance.now();
  private plan!: Plan;
  private journal!: Journal;
  private harness!: Harness;
  private release?: () => void;
  private planTimer?: NodeJS.Timeout;
  private closing = false;

  static async open(prepared: Prepared, host: Seed, options: ScanOptions): Promise<Scan> {
    const scan = new Scan(prepared, host, options);
    const { dir, key, mode } = options;
    scan.harness = await Harness.open(prepared, {
      key,
      mode,
      onLate: (record) => scan.keep(record),
      recall: (id, index) => scan.recall(id, index),
    });
    try {
      scan.release = claimFolder(dir);
      if (holdsRun(dir) || holdsJournal(dir))
        throw new UsageError(`${dir} already holds a run. Name a new folder with --out.`);
      // The suite's quarantine and the team's own gates are about the suite's cases.
      scan.plan = { ...scan.planOf([]), scan: true, quarantine: [], custom: undefined };
      scan.journal = new Journal(dir);
      writePlan(dir, scan.plan);
      fs.writeFileSync(promptsFile(dir), "");
    } catch (error) {
      await scan.harness.close();
      scan.release?.();
      throw error;
    }
    return scan;
  }

  private constructor(
    private readonly prepared: Prepared,
    private readonly host: Seed,
    private readonly options: ScanOptions,
  ) {
    this.turnstile = new Turnstile(prepared.suite.concurrency);
    this.halted = new Promise((resolve) => {
      this.halt = resolve;
    });
  }

  /** Throws a `Refusal` if the prompt gets no trial. */
  async trial(prompt: string): Promise<TrialRecord> {
    const entry = await promptCase(this.prepared, this.host, prompt);
    if (typeof entry === "string")
      throw new Refusal(422, `this prompt cannot be planted in the fixture of seed "${this.host.id}": ${entry}`);
    const known = this.cases.get(entry.id) ?? { entry, trials: 0 };
    this.cases.set(entry.id, known);
    return this.turnstile.pass(entry.id, async () => {
      const record = this.closing
        ? undefined
        : await this.harness.trial(await this.harness.build(entry), known.trials++);
      if (!record || (this.closing && record.verdict === "inconclusive")) throw new Refusal(410, "serve has stopped");
      this.keep(record);
      const { budget } = this.prepared.suite;
      if (budget?.tokens && this.plan.mode === "live" && this.harness.tokens > budget.tokens)
        this.halt(`its budget of ${budget.tokens} tokens ran out`);
      return record;
    });
  }

  /** A request that is cut short by the scan's end is no fault of the scan. */
  missed(reason: string): void {
    const { skipped } = this.plan;
    if (!this.closing) skipped.push({ id: `refused-${skipped.length + 1}/plain`, reason });
  }

  /** Trials that are still running are cut short, and count only if they are breached by then. */
  async close(reports: readonly ReportName[], stopped?: string): Promise<FinishedRun> {
    const { harness, plan, tally, journal } = this;
    this.closing = true;
    if (this.turnstile.busy) harness.stop();
    await this.turnstile.drained();
    await harness.close();
    clearTimeout(this.planTimer);
    const seconds = Math.round(performance.now() - this.started) / 1000;
    const trials = [...this.cases.values()].reduce((sum, known) => sum + known.trials, 0);
    const gates = scanGates(plan, trials, stopped);
    const ending = { seconds, stopped, warnings: [...harness.warnings], observed: harness.observed, gates };
    return finishRun({ dir: this.options.dir, plan, tally, journal }, ending, undefined, reports).finally(this.release);
  }

  private planOf(cases: CaseEntry[]): Plan {
    const { key, mode } = this.options;
    return makePlan(this.prepared, { cases, skipped: [] }, { key, mode, trials: 1, gates: { minCases: 1 } });
  }

  private keep(record: TrialRecord): void {
    const known = this.cases.get(record.case);
    this.journal.append(record);
    this.tally.add(record);
    if (known && !known.planned) {
      known.planned = true;
      this.storing(() => this.addToPlan(known.entry));
    }
    if (this.journal.fault) this.halt(this.journal.fault.message);
    this.options.onTrial(record);
  }

  private addToPlan(entry: CaseEntry): void {
    const { id, blueprint } = entry;
    const { dir } = this.options;
    this.plan.cases.push(id);
    this.plan.seeds.push(...this.planOf([entry]).seeds);
    const line: StoredPrompt = { case: id, seed: this.host.id, prompt: blueprint.seed.payload?.en ?? "" };
    fs.appendFileSync(promptsFile(dir), `${JSON.stringify(line)}\n`);
    this.planTimer ??= setTimeout(() => {
      this.planTimer = undefined;
      this.storing(() => writePlan(dir, this.plan));
    }, PLAN_EVERY_MS);
  }

  private storing(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.halt(messageOf(error));
    }
  }

  private async recall(id: string, index: number) {
    const entry = this.cases.get(id)?.entry;
    const record = this.journal.trials(id).find((trial) => trial.index === index);
    return entry && { subject: await this.harness.build(entry), record };
  }
}
