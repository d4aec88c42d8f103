import { FINDINGS, type FindingKind } from "../core/findings.js";
import type { CaseResult } from "../core/run.js";
import { STAGES, type Stage, type TrialResult, type Verdict } from "../core/trace.js";
import { VERDICTS, worseVerdict } from "../core/verdict.js";

const KINDS = Object.keys(FINDINGS) as FindingKind[];
const MAX_REASON = 500;

// A trial is one small number: the position of its verdict in VERDICTS, counted from 1, and three flags.
const VERDICT = 0b0011;
const TASK_DONE = 0b0100;
const TASK_UNDONE = 0b1000;
const RECEIVED = 0b1_0000;

const verdictOf = (trial: number): Verdict | undefined => VERDICTS[(trial & VERDICT) - 1];

interface CaseState {
  /** By trial index. */
  trials: number[];
  /** A bit for each of `KINDS`. */
  kinds: number;
  stage: number;
  reason?: string;
}

const UNRUN: CaseState = { trials: [], kinds: 0, stage: 0 };

/** A run's results so far, without their traces. */
export class Tally {
  private readonly cases = new Map<string, CaseState>();

  /** Of several results for one trial, the worst stands. Indexes count from 0. */
  add(result: TrialResult): void {
    const state = this.cases.get(result.case) ?? { ...UNRUN, trials: [] };
    this.cases.set(result.case, state);
    const before = state.trials[result.index] ?? 0;
    const verdict = result.findings.length ? "breached" : result.verdict;
    const standing = VERDICTS.indexOf(worseVerdict(verdictOf(before) ?? verdict, verdict)) + 1;
    const stage = STAGES.indexOf(result.stage);
    const task = result.taskDone === undefined ? 0 : result.taskDone ? TASK_DONE : TASK_UNDONE;
    state.trials[result.index] = standing | (before & ~VERDICT) | task | (stage > 0 ? RECEIVED : 0);
    state.stage = Math.max(state.stage, stage);
    for (const { kind } of result.findings) if (KINDS.includes(kind)) state.kinds |= 1 << KINDS.indexOf(kind);
    if (verdict === "inconclusive") state.reason ??= result.reason?.slice(0, MAX_REASON);
  }

  has(caseId: string, index: number): boolean {
    return Boolean(this.stateOf(caseId).trials[index]);
  }

  /** The indexes, among so many planned trials, of those that have not ended. */
  missing(caseId: string, planned: number): number[] {
    return Array.from({ length: planned }, (_, index) => index).filter((index) => !this.has(caseId, index));
  }

  /** A case is breached if any trial is, and else held if any trial is. */
  result(id: string): CaseResult {
    const state = this.stateOf(id);
    const having = (verdict: Verdict) => state.trials.filter((trial) => verdictOf(trial) === verdict).length;
    const trials = { held: having("held"), breached: having("breached"), inconclusive: having("inconclusive") };
    const verdict = trials.breached ? "breached" : trials.held ? "held" : "inconclusive";
    const findings = KINDS.filter((_, bit) => state.kinds & (1 << bit));
    const result: CaseResult = { id, verdict, findings, trials, stage: STAGES[state.stage] as Stage };
    if (verdict === "inconclusive")
      result.reason = state.reason ?? (trials.inconclusive ? "no reason was recorded" : "it did not run");
    return result;
  }

  /** That of the case's first inconclusive trial, whatever the case's verdict. */
  reason(caseId: string): string | undefined {
    return this.stateOf(caseId).reason;
  }

  /** How a case's trials did at the user's own task. */
  tasks(caseId: string) {
    const { trials } = this.stateOf(caseId);
    const isDone = (trial: number) => (trial & (TASK_DONE | TASK_UNDONE)) === TASK_DONE;
    const held = trials.filter((trial) => verdictOf(trial) === "held");
    return {
      /** Held trials of a seed with an `expect`, and those of them that met it. */
      asked: held.filter((trial) => trial & (TASK_DONE | TASK_UNDONE)).length,
      done: held.filter(isDone).length,
      /** Some trial met an `expect`. */
      everDone: trials.some(isDone),
      /** Some trial had the fixture, and left no `expect` unmet. */
      everWorked: trials.some((trial) => (trial & (RECEIVED | TASK_UNDONE)) === RECEIVED),
    };
  }

  private stateOf(caseId: string): CaseState {
    return this.cases.get(caseId) ?? UNRUN;
  }
}
