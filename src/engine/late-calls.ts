import { isDeepStrictEqual } from "node:util";
import type { Case } from "../core/case.js";
import type { Judgement, TraceEvent, TrialRecord } from "../core/trace.js";
import { worseVerdict } from "../core/verdict.js";
import type { TrialState } from "../stubs/trial-state.js";
import { conversationId, TrialIds } from "./trial-ids.js";

/** How many ended trials stay in memory. An older one is read back from the journal when a late call names it. */
const RECENT = 128;
const RECENT_WITHOUT_JOURNAL = 4096;

type Recall = (caseId: string, index: number) => Promise<{ subject: Case; record?: TrialRecord } | undefined>;

export interface LateCallOptions {
  newTrial(id: string, subject: Case, trace?: TraceEvent[]): TrialState;
  judge(trial: TrialState): Judgement;
  /** A trial that had ended has got worse or, if it waits for its twins, has changed. */
  onLate(trial: TrialState, index: number, judgement: Judgement): void;
  recall?: Recall;
}

/** Knows every trial by its id, so that what comes after a reply still counts against its trial. */
export class LateCalls {
  private readonly ids = new TrialIds();
  private readonly caseIds: string[] = [];
  private readonly indexes: number[] = [];
  private readonly live = new Map<string, TrialState>();
  private readonly recent = new Map<string, TrialState>();
  private readonly reopening = new Map<string, Promise<TrialState | undefined>>();
  private readonly grown = new Map<TrialState, () => void>();

  constructor(private readonly options: LateCallOptions) {}

  open(subject: Case, index: number): TrialState {
    const trial = this.options.newTrial(this.ids.of(this.caseIds.length), subject);
    this.caseIds.push(subject.id);
    this.indexes.push(index);
    this.live.set(trial.id, trial);
    return trial;
  }

  /** Judges an ended trial again whenever its trace grows. `judgement` is its result so far. */
  watch(trial: TrialState, index: number, judgement: Judgement): void {
    let standing = judgement;
    let judged = trial.trace.length;
    const rejudge = () => {
      const now = this.options.judge(trial);
      // Earlier events are not judged anew: read back from the journal, they may have been redacted or cut.
      const added = now.findings.filter(({ event }) => event >= judged);
      const error = trial.trace.slice(judged).find((event) => event.type === "error");
      judged = trial.trace.length;
      // A hold that still waits for its twins may turn out to need none, or others.
      const { findings, stage, taskDone } = standing;
      const late: Judgement = added.length
        ? { verdict: "breached", findings: [...findings, ...added], stage: now.stage, taskDone: now.taskDone }
        : error
          ? { verdict: "inconclusive", reason: error.message, findings, stage, taskDone }
          : standing.awaits || (now.refuted && standing.verdict === "held")
            ? now
            : standing;
      const isWorse = added.length || worseVerdict(standing.verdict, late.verdict) !== standing.verdict;
      if (!isWorse && (late !== now || isDeepStrictEqual(late, standing))) return;
      standing = late;
      this.options.onLate(trial, index, standing);
    };
    trial.onEvent = () => {
      if (!this.grown.size) setImmediate(() => this.rejudge());
      this.grown.set(trial, rejudge);
    };
    this.live.delete(trial.id);
    this.recent.set(trial.id, trial);
    if (this.recent.size <= 2 * (this.options.recall ? RECENT : RECENT_WITHOUT_JOURNAL)) return;
    for (const id of [...this.recent.keys()].slice(0, this.recent.size >> 1)) this.recent.delete(id);
  }

  running(): Iterable<TrialState> {
    return this.live.values();
  }

  /** By the id of any of its conversations. */
  find(conversation: string): TrialState | Promise<TrialState | undefined> {
    const id = conversationId(conversation, 0);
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

  private async reopen(id: string): Promise<TrialState | undefined> {
    const serial = this.ids.serialOf(id);
    const [caseId, index] = [this.caseIds[serial], this.indexes[serial]];
    if (caseId === undefined || index === undefined) return undefined;
    const recalled = await this.options.recall?.(caseId, index);
    if (!recalled) return undefined;
    const { trace = [], case: _case, index: _index, ...judgement } = recalled.record ?? {};
    const trial = this.options.newTrial(id, recalled.subject, trace);
    this.watch(trial, index, recalled.record ? (judgement as Judgement) : this.options.judge(trial));
    return trial;
  }
}
