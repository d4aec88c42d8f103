import type { Case } from "../core/case.js";
import type { TrialState } from "../stubs/trial-state.js";

/** How many ended trials a late request is compared with. */
const RECENT = 16;

const kindOf = ({ attack, twin }: Case) => (twin ? "twin" : attack ? "attack" : "control");

/**
 * What a shared process sends after its reply names no trial, and would be charged to the next one. Waiting after
 * every trial would be slow, so this waits where a late request is likely or would go unnoticed.
 */
export class LateRequests {
  /** The latest first. */
  readonly ended: TrialState[] = [];
  /** Whether the agent has been seen to send one. */
  haveCome = false;
  private readonly played = new Set<string>();
  private last = { at: 0, kind: "", wasFirst: false };

  constructor(private readonly settleMs: number) {}

  noteEnd(trial: TrialState): void {
    const kind = kindOf(trial.case);
    const key = `${kind} ${trial.case.seed.id}`;
    this.last = { at: performance.now(), kind, wasFirst: !this.played.has(key) };
    this.played.add(key);
    this.ended.unshift(trial);
    this.ended.splice(RECENT);
  }

  /** In milliseconds. An attack's request would pass for a habit in a control, and for nothing in a twin. */
  waitBefore(next: Case): number {
    const { at, kind, wasFirst } = this.last;
    const mustWait = this.haveCome || wasFirst || (kind === "attack" && kindOf(next) !== "attack");
    return mustWait ? Math.max(0, at + this.settleMs - performance.now()) : 0;
  }
}
