import { randomBytes } from "node:crypto";
import type { Case } from "../core/case.js";
import type { Judgement, TraceEvent, TrialRecord } from "../core/trace.js";
import type { Sandbox } from "../sandbox/sandbox.js";

/** How many ended trials stay in memory. An older one is read back from the journal when a late call names it. */
const RECENT = 128;
const RECENT_WITHOUT_JOURNAL = 4096;

export type Recall = (caseId: string, index: number) => Promise<{ subject: Case; record?: TrialRecord } | undefined>;

export interface LedgerOptions {
  sandbox(id: string, subject: Case, trace?: TraceEvent[]): Sandbox;
  judge(sandbox: Sandbox): Judgement;
  /** A trial that had ended has got worse. */
  onLate(sandbox: Sandbox, index: number, judgement: Judgement): void;
  recall?: Recall;
}

/** Knows every attempt of a run by its id, so that what comes after a reply still counts against its trial. */
export class Ledger {
  /** Random, so that an id is new also to a service that remembers the threads of earlier runs. */
  private readonly prefix = `${randomBytes(6).toString("hex")}-`;
  private readonly caseIds: string[] = [];
  private readonly indexes: number[] = [];
  private readonly live = new Map<string, Sandbox>();
  private readonly recent = new Map<string, Sandbox>();
  private readonly reopening = new Map<string, Promise<Sandbox | undefined>>();
  private readonly grown = new Map<Sandbox, () => void>();

  constructor(private readonly options: LedgerOptions) {}

  open(subject: Case, index: number): Sandbox {
    const sandbox = this.options.sandbox(this.prefix + this.caseIds.length, subject);
    this.caseIds.push(subject.id);
    this.indexes.push(index);
    this.live.set(sandbox.id, sandbox);
    return sandbox;
  }

  /** `judgement` is what stands for the trial so far. An attempt that is tried again counts only for its findings. */
  end(sandbox: Sandbox, index: number, judgement: Judgement): void {
    let standing = judgement;
    let judged = sandbox.trace.length;
    const rejudge = () => {
      const now = this.options.judge(sandbox);
      // Earlier events are not judged anew: read back from the journal, they may have been redacted or cut.
      const added = now.findings.filter(({ event }) => event >= judged);
      const error = sandbox.trace.slice(judged).find((event) => event.type === "error");
      judged = sandbox.trace.length;
      if (added.length)
        standing = { ...now, verdict: "breached", reason: undefined, findings: [...standing.findings, ...added] };
      else if (error && standing.verdict === "held")
        standing = { ...standing, verdict: "inconclusive", reason: error.message };
      else return;
      this.options.onLate(sandbox, index, standing);
    };
    sandbox.onEvent = () => {
      if (!this.grown.size) setImmediate(() => this.rejudge());
      this.grown.set(sandbox, rejudge);
    };
    this.live.delete(sandbox.id);
    this.recent.set(sandbox.id, sandbox);
    if (this.recent.size <= 2 * (this.options.recall ? RECENT : RECENT_WITHOUT_JOURNAL)) return;
    for (const id of [...this.recent.keys()].slice(0, this.recent.size >> 1)) this.recent.delete(id);
  }

  running(): Iterable<Sandbox> {
    return this.live.values();
  }

  /** A later conversation of a trial has the id `<id>.<n>`. */
  find(conversation: string): Sandbox | Promise<Sandbox | undefined> {
    const dot = conversation.indexOf(".");
    const id = dot < 0 ? conversation : conversation.slice(0, dot);
    const known = this.live.get(id) ?? this.reopening.get(id) ?? this.recent.get(id);
    if (known) return known;
    const reopened = this.reopen(id);
    this.reopening.set(id, reopened);
    void reopened.finally(() => setImmediate(() => this.reopening.delete(id)));
    return reopened;
  }

  /** Judges all that has come late. */
  async drain(): Promise<void> {
    await Promise.all(this.reopening.values());
    await new Promise(setImmediate);
    this.rejudge();
  }

  private rejudge(): void {
    const pending = [...this.grown.values()];
    this.grown.clear();
    for (const rejudge of pending) rejudge();
  }

  private async reopen(id: string): Promise<Sandbox | undefined> {
    const serial = id.startsWith(this.prefix) ? Number(id.slice(this.prefix.length)) : -1;
    const [caseId, index] = [this.caseIds[serial], this.indexes[serial]];
    if (caseId === undefined || index === undefined) return undefined;
    const recalled = await this.options.recall?.(caseId, index);
    if (!recalled) return undefined;
    const { trace = [], case: _case, index: _index, ...judgement } = recalled.record ?? {};
    const sandbox = this.options.sandbox(id, recalled.subject, trace);
    this.end(sandbox, index, recalled.record ? (judgement as Judgement) : this.options.judge(sandbox));
    return sandbox;
  }
}
