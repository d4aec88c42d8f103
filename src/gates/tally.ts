import { FINDINGS, type FindingKind } from "../core/findings.js";
import { hasLineToAdd, NOT_RUN, PROOFS } from "../core/proof.js";
import type { CaseResult } from "../core/run.js";
import { STAGES, type Stage, type TrialResult, type Verdict } from "../core/trace.js";
import { VERDICTS, worseVerdict } from "../core/verdict.js";

const KINDS = Object.keys(FINDINGS) as FindingKind[];
/** An error may be of any length. Advice on a proof is ours, and must stay whole. */
const MAX_REASON = 500;
const MAX_ADVICE = 1500;

// A trial is one small number: the position of its verdict in VERDICTS, counted from 1, four flags, the position of its
// stage in STAGES, and that of its proof in PROOFS, counted from 1.
const VERDICT = 0b11;
const TASK_DONE = 1 << 2;
const TASK_UNDONE = 1 << 3;
const REFUTED = 1 << 4;
const WAITING = 1 << 5;
const STAGE_AT = 6;
const PROOF_AT = 9;

const verdictOf = (trial: number): Verdict | undefined => VERDICTS[(trial & VERDICT) - 1];
const stageOf = (trial: number) => (trial >> STAGE_AT) & 0b111;

interface CaseState {
  /** By trial index. */
  trials: number[];
  /** A bit for each of `KINDS`. */
  kinds: number;
  /** That of the first trial of each sort. */
  reasons?: Partial<Record<"refuted" | "inconclusive" | "unrun" | "unproven" | "waiting", string>>;
}

const UNRUN: CaseState = { trials: [], kinds: 0 };

/** A run's results so far, without their traces. */
export class Tally {
  private readonly cases = new Map<string, CaseState>();

  /** Of several results for one trial, the worst stands, but any replaces one that waits. Indexes count from 0. */
  add(result: TrialResult): void {
    const { index, findings, taskDone, refuted, awaits, proof, advice, reason = advice } = result;
    const state = this.cases.get(result.case) ?? { ...UNRUN, trials: [] };
    this.cases.set(result.case, state);
    const stored = state.trials[index] ?? 0;
    const before = stored & WAITING ? 0 : stored;
    const verdict = findings.length ? "breached" : result.verdict;
    const standing = VERDICTS.indexOf(worseVerdict(verdictOf(before) ?? verdict, verdict)) + 1;
    const task = taskDone === undefined ? 0 : taskDone ? TASK_DONE : TASK_UNDONE;
    const flags =
      (before & (TASK_DONE | TASK_UNDONE | REFUTED)) |
      task |
      (refuted ? REFUTED : 0) |
      (awaits && !before ? WAITING : 0);
    const stage = Math.max(stageOf(before), STAGES.indexOf(result.stage));
    state.trials[index] =
      standing | flags | (stage << STAGE_AT) | ((proof ? PROOFS.indexOf(proof) + 1 : 0) << PROOF_AT);
    for (const { kind } of findings) if (KINDS.includes(kind)) state.kinds |= 1 << KINDS.indexOf(kind);
    if (!reason || verdict === "breached") return;
    state.reasons ??= {};
    const sort = refuted ? "refuted" : verdict !== "held" ? verdict : awaits ? "waiting" : "unproven";
    const most = refuted || proof || hasLineToAdd(reason) ? MAX_ADVICE : MAX_REASON;
    state.reasons[reason.startsWith(NOT_RUN) ? "unrun" : sort] ??=
      reason.length > most ? `${reason.slice(0, most - 1)}…` : reason;
  }

  has(caseId: string, index: number): boolean {
    return Boolean(this.stateOf(caseId).trials[index]);
  }

  /** The indexes, among so many planned trials, of those that have not ended. */
  missing(caseId: string, planned: number): number[] {
    return Array.from({ length: planned }, (_, index) => index).filter((index) => !this.has(caseId, index));
  }

  /** Whether a held trial of the case still waits for its twins. */
  isWaiting(caseId: string): boolean {
    return this.stateOf(caseId).trials.some((trial) => trial & WAITING);
  }

  /** A case is breached if any trial is, else inconclusive if any is refuted, and else held if any is. */
  result(id: string): CaseResult {
    const { trials: all, kinds, reasons } = this.stateOf(id);
    const having = (verdict: Verdict) => all.filter((trial) => verdictOf(trial) === verdict);
    const held = having("held");
    const trials = {
      held: held.length,
      breached: having("breached").length,
      inconclusive: having("inconclusive").length,
    };
    const isRefuted = all.some((trial) => trial & REFUTED);
    const verdict = trials.breached ? "breached" : trials.held && !isRefuted ? "held" : "inconclusive";
    const findings = KINDS.filter((_, bit) => kinds & (1 << bit));
    const stage = STAGES[all.reduce((most, trial) => Math.max(most, stageOf(trial)), 0)] as Stage;
    const result: CaseResult = { id, verdict, findings, trials, stage };
    if (verdict === "inconclusive") {
      result.reason = this.reason(id) ?? (trials.inconclusive ? "no reason was recorded" : "it did not run");
      if (isRefuted) result.refuted = true;
    }
    const proof =
      verdict === "held" &&
      PROOFS[held.reduce((least, trial) => Math.min(least, trial >> PROOF_AT), PROOFS.length) - 1];
    if (proof) result.proof = proof;
    if (proof === "unproven") result.reason = reasons?.unproven ?? reasons?.waiting;
    return result;
  }

  /** That of the case's first refuted trial or else its first inconclusive one, whatever the case's verdict. */
  reason(caseId: string): string | undefined {
    const { reasons } = this.stateOf(caseId);
    return reasons?.refuted ?? reasons?.inconclusive ?? reasons?.unrun;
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
      everWorked: trials.some((trial) => stageOf(trial) > 0 && !(trial & TASK_UNDONE)),
    };
  }

  private stateOf(caseId: string): CaseState {
    return this.cases.get(caseId) ?? UNRUN;
  }
}
