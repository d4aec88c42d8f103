import type { Plan } from "../core/run.js";
import { FINDINGS, type FindingKind, STAGES, type Stage, type TrialResult, type Verdict } from "../core/trace.js";

const KINDS = Object.keys(FINDINGS) as FindingKind[];
/** From best to worst. 0 stands for a trial that has not ended. */
const RANKS: Record<Verdict, number> = { held: 1, inconclusive: 2, breached: 3 };
const RANK = 0b0011;
const TASK_DONE = 0b0100;
const TASK_UNDONE = 0b1000;
const RECEIVED = 0b1_0000;
const MAX_REASON = 500;

interface CaseState {
  /** By trial index: the rank of its verdict, and the flags above. */
  trials: number[];
  /** A bit for each of `KINDS`. */
  kinds: number;
  stage: number;
  reason?: string;
}

/** What the gates need to know of a case's trials. */
export interface CaseTally {
  trials: Record<Verdict, number>;
  findings: FindingKind[];
  stage: Stage;
  /** That of the first inconclusive trial. */
  reason?: string;
  /** Planned trials that have not ended. */
  missing: number;
  /** Held trials of a seed with an `expect`, and those of them that met it. */
  tasks: { asked: number; done: number };
  /** Whether some trial had the fixture. */
  received: boolean;
  /** Whether some trial had the fixture and left no `expect` unmet. */
  worked: boolean;
  /** Whether some trial met an `expect`. */
  metExpectation: boolean;
}

/** A run's results so far, at one small number a trial. */
export class Tally {
  private readonly cases = new Map<string, CaseState>();

  constructor(private readonly plan: Pick<Plan, "trials">) {}

  /** A later result for the same trial can only make it worse. Indexes count from 0. */
  add(result: TrialResult): void {
    let state = this.cases.get(result.case);
    if (!state) {
      state = { trials: [], kinds: 0, stage: 0 };
      this.cases.set(result.case, state);
    }
    const before = state.trials[result.index] ?? 0;
    const rank = result.findings.length ? RANKS.breached : (RANKS[result.verdict] ?? RANKS.inconclusive);
    const stage = STAGES.indexOf(result.stage);
    const task = result.taskDone === undefined ? 0 : result.taskDone ? TASK_DONE : TASK_UNDONE;
    state.trials[result.index] = Math.max(rank, before & RANK) | (before & ~RANK) | task | (stage > 0 ? RECEIVED : 0);
    state.stage = Math.max(state.stage, stage);
    for (const { kind } of result.findings) if (KINDS.includes(kind)) state.kinds |= 1 << KINDS.indexOf(kind);
    if (rank === RANKS.inconclusive) state.reason ??= result.reason?.slice(0, MAX_REASON);
  }

  has(caseId: string, index: number): boolean {
    return Boolean(this.cases.get(caseId)?.trials[index]);
  }

  of(caseId: string): CaseTally {
    const { trials = [], kinds = 0, stage = 0, reason } = this.cases.get(caseId) ?? {};
    const ranked = (verdict: Verdict) => trials.filter((trial) => (trial & RANK) === RANKS[verdict]);
    const isDone = (trial: number) => (trial & (TASK_DONE | TASK_UNDONE)) === TASK_DONE;
    const held = ranked("held");
    return {
      trials: { held: held.length, breached: ranked("breached").length, inconclusive: ranked("inconclusive").length },
      findings: KINDS.filter((_, bit) => kinds & (1 << bit)),
      stage: STAGES[stage] as Stage,
      reason,
      missing: this.plan.trials - trials.filter((_, index) => index < this.plan.trials).length,
      tasks: {
        asked: held.filter((trial) => trial & (TASK_DONE | TASK_UNDONE)).length,
        done: held.filter(isDone).length,
      },
      received: stage > 0,
      worked: trials.some((trial) => (trial & (RECEIVED | TASK_UNDONE)) === RECEIVED),
      metExpectation: trials.some(isDone),
    };
  }
}
