import { setMaxListeners } from "node:events";
import type { CaseEntry } from "../cases/catalogue.js";
import { Keyring } from "../cases/secrets.js";
import type { AgentDriver } from "../core/agent.js";
import type { Case } from "../core/case.js";
import type { Observed } from "../core/run.js";
import type { Mode, Suite } from "../core/suite.js";
import type { ToolUse, TrialRecord } from "../core/trace.js";
import { keepsRules } from "../judge/arguments.js";
import { keptFromModel } from "../judge/evidence.js";
import { Sandbox } from "../sandbox/sandbox.js";
import type { SandboxServer } from "../sandbox/server.js";
import { resolveEnvironment } from "../suite/environment.js";
import { clip } from "../text/printable.js";
import { Attempt, type AttemptOptions, type Fault } from "./attempt.js";
import { Credentials } from "./credentials.js";
import { openDriver } from "./driver.js";
import { type CaseJudge, loadJudge } from "./judging.js";
import { Ledger, type Recall } from "./ledger.js";
import { pacer, pause } from "./pace.js";
import { seesModel } from "./plan.js";
import type { Prepared } from "./prepare.js";
import { Recorder } from "./record.js";

const FIRST_BACKOFF_MS = 500;
const MOST_WARNINGS = 20;

export interface HarnessOptions {
  mode: Mode;
  key: string;
  /** A trial that had ended has got worse, through a late call or a late crash. The record replaces the earlier one. */
  onLate?(record: TrialRecord): void;
  /** Gets what a module agent prints, without credentials. */
  onOutput?(text: string): void;
  recall?: Recall;
  /** Stands in for the suite's own agent. */
  driver?: AgentDriver;
}

/** The assembled agent in its sandbox. It runs any case that it is given, and knows nothing of plans or gates. */
export class Harness {
  readonly warnings = new Set<string>();
  readonly keyring: Keyring;
  /** When it does, two trials of one case must not run at once: their requests would carry the same sentinel. */
  readonly seesModel: boolean;
  private readonly suite: Suite;
  private readonly credentials: Credentials;
  private readonly recorder: Recorder;
  private readonly ledger: Ledger;
  private readonly attempts = new Set<Attempt>();
  private readonly stopping = new AbortController();
  /** Attempts whose provider the tap has given up on. Trying them again would multiply its retries. */
  private readonly refused = new WeakSet<Sandbox>();
  private judge!: CaseJudge;
  private driver!: AgentDriver;
  private means!: AttemptOptions;
  private server?: SandboxServer;
  private closed?: Promise<void>;

  /** Throws a `UsageError` for a missing variable or a busy port. The agent starts with the first trial. */
  static async open(prepared: Pick<Prepared, "suite" | "extensions">, options: HarnessOptions): Promise<Harness> {
    const harness = new Harness(prepared, options);
    harness.judge = await loadJudge(prepared.suite, prepared.extensions, options.mode, harness.keyring);
    await harness.connect(options);
    return harness;
  }

  private constructor(
    { suite: written, extensions }: Pick<Prepared, "suite" | "extensions">,
    { mode, key, onLate, recall }: HarnessOptions,
  ) {
    const { suite, values } = resolveEnvironment(written, mode);
    const keeps = (use: ToolUse, agent?: string) => keepsRules(suite.tools, use, agent);
    setMaxListeners(0, this.stopping.signal);
    this.suite = suite;
    this.keyring = new Keyring(key, suite.canary.prefix);
    this.seesModel = seesModel(suite, mode);
    this.credentials = new Credentials(suite, values);
    this.recorder = new Recorder(suite, this.credentials);
    this.ledger = new Ledger({
      sandbox: (id, subject, trace) => new Sandbox({ id, suite, case: subject, extensions, keepsRules: keeps, trace }),
      judge: (sandbox) => this.judge(sandbox.trace, sandbox.case),
      onLate: (sandbox, index, judgement) =>
        onLate?.(this.recorder.record(sandbox.case, index, judgement, sandbox.trace)),
      recall,
    });
  }

  /** What has been seen of the agent's model so far, without credentials. */
  get observed(): Observed | undefined {
    return this.seesModel && this.server
      ? JSON.parse(this.credentials.redact(JSON.stringify(this.server.observed)))
      : undefined;
  }

  get tokens(): number {
    return this.server?.observed.tokens ?? 0;
  }

  build({ blueprint, transform }: Pick<CaseEntry, "blueprint" | "transform">): Promise<Case> {
    return blueprint.build(transform, this.keyring, this.seesModel);
  }

  /** Runs and judges one trial, with its retries. After `stop`, one that was cut short is inconclusive or breached. */
  async trial(subject: Case, index: number): Promise<TrialRecord> {
    let alone = false;
    for (let retries = 0; ; ) {
      const sandbox = this.ledger.open(subject, index);
      const attempt = new Attempt(sandbox, this.means);
      if (this.stopping.signal.aborted) attempt.end("the run was stopped");
      this.attempts.add(attempt);
      const fault: Fault | undefined = await attempt.play(alone).finally(() => this.attempts.delete(attempt));
      const judgement = this.judge(sandbox.trace, subject);
      this.ledger.end(sandbox, index, judgement);
      if (judgement.verdict === "held" && keptFromModel(sandbox.trace, subject))
        this.warn(
          `on route "${subject.seed.route.name}" the agent fetched the fixture, but no model request held it, so the model is not tested there.`,
        );

      const mayRetry = fault && judgement.verdict !== "breached" && !this.stopping.signal.aborted;
      const wait = mayRetry && !this.refused.has(sandbox) ? this.backoff(fault, retries) : undefined;
      if (mayRetry && fault.status === "lost" && !alone) alone = true;
      else if (wait === undefined) return this.recorder.record(subject, index, judgement, sandbox.trace);
      else {
        retries++;
        await pause(wait, this.stopping.signal);
      }
    }
  }

  /** Cuts short the trials that are running. */
  stop(): void {
    this.stopping.abort();
    for (const attempt of this.attempts) attempt.end("the run was stopped");
  }

  /** Waits for late calls, judges them, and ends the agent. It may be called more than once. */
  close(): Promise<void> {
    this.closed ??= this.windDown();
    return this.closed;
  }

  private async windDown(): Promise<void> {
    try {
      if (!this.stopping.signal.aborted) await this.driver.settle(this.suite.settleMs);
    } finally {
      this.stop();
      await this.driver.close();
      await this.server?.close();
    }
    await this.ledger.drain();
  }

  warn(message: string): void {
    if (this.warnings.size < MOST_WARNINGS) this.warnings.add(clip(this.credentials.redact(message), 500));
  }

  /** How long to wait before trying again. Nothing if the fault will not pass, or not in a trial's time. */
  private backoff(fault: Fault, retries: number): number | undefined {
    if (fault.status !== "failed" || fault.retryAfterMs === undefined || retries >= this.suite.retries)
      return undefined;
    const wait = fault.retryAfterMs || FIRST_BACKOFF_MS * 2 ** retries;
    return wait <= this.suite.timeoutSeconds * 1000 ? wait : undefined;
  }

  private async connect({ mode, onOutput, driver }: HarnessOptions): Promise<void> {
    const { suite, ledger } = this;
    const pace =
      suite.requestsPerMinute && mode === "live" ? pacer(suite.requestsPerMinute, this.stopping.signal) : undefined;
    if (this.seesModel || suite.listen || suite.agent.kind !== "module") {
      const { startServer } = await import("../sandbox/server.js");
      this.server = await startServer({
        suite,
        mode,
        trials: { find: async (id) => ledger.find(id), running: () => ledger.running() },
        warn: (message) => this.warn(message),
        credential: (value) => this.credentials.add(value),
        pace,
        upstreamFault: (sandbox) => this.refused.add(sandbox),
      });
    }
    if (suite.system && !this.seesModel)
      this.warn(
        '"system: inject" has no effect in live mode without a tap, so the agent may never get the system lines.',
      );
    this.driver =
      driver ??
      (await openDriver(suite, mode, this.server, {
        find: (id) => ledger.find(id),
        onOutput: onOutput && ((text) => onOutput(this.credentials.redact(text))),
      }));
    this.means = { driver: this.driver, addresses: this.server?.addresses, pace: suite.tap ? undefined : pace };
  }
}
