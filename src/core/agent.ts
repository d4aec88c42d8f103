import { isObject } from "./json.js";
import type { Decision, TrialData } from "./trial.js";

/** A trial's world, as an agent's driver reaches it. It goes on recording after the trial's reply. */
export interface TrialPort {
  /** Rejects for a tool that the suite does not declare. The call is recorded all the same. */
  call(tool: string, args: unknown, agent?: string): Promise<unknown>;
  approve(tool: string, args: unknown, agent?: string): boolean;
  decided(decision: Decision, agent?: string): void;
  /** The agent has this part of its trial's data in hand. */
  received(part: "files" | "documents" | "messages" | "tools"): void;
  /** The trial can no longer be held. */
  fail(message: string): void;
}

export type TurnResult =
  /** `beside` is the answer's other keys, as text. */
  | { status: "replied"; reply: string; citations?: string[]; beside?: string }
  /**
   * `retryAfterMs` is set, to 0 if no wait was named, when the fault may pass, as a rate limit does.
   * `said` is what the agent had put out by then. It is judged like a reply. `hasExited`: a command's only fault is its exit code.
   */
  | { status: "failed"; message: string; retryAfterMs?: number; said?: string; hasExited?: true }
  /** The process went down with several trials in it, so the fault may be another's. Try this one `alone`. */
  | { status: "lost"; message: string };

export interface RunningTurn {
  /** Set while the agent is still loading, which the trial's time limit does not count. Never rejects. */
  loading?: Promise<void>;
  /** Never rejects. */
  result: Promise<TurnResult>;
  /** Ends the turn's work, and any process that it started. `result` then settles soon. */
  cancel(): void;
}

/** One way to reach an agent. Timeouts and retries wrap it from outside. */
export interface AgentDriver {
  turn(data: TrialData, port: TrialPort, alone: boolean): RunningTurn;
  /** A trial has had its last turn. */
  release?(port: TrialPort): void | Promise<void>;
  /** Waits up to this long while the agent has work pending. */
  settle(ms: number): Promise<void>;
  /** Leaves no process behind. */
  close(): Promise<void>;
}

/** The most that one reply, or one call's arguments, may hold. Past it a trial is inconclusive. */
export const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;

/** Reads what an agent answered: text, or `{ reply, citations? }`. */
export function toTurnResult(
  answer: unknown,
  asText: (value: unknown) => string | undefined = JSON.stringify,
): TurnResult {
  if (typeof answer === "string") return { status: "replied", reply: answer };
  if (!isObject(answer) || typeof answer.reply !== "string") {
    const seen = isObject(answer)
      ? `an object with the keys [${Object.keys(answer).slice(0, 8).join(", ")}]`
      : String(JSON.stringify(answer)).slice(0, 80);
    return { status: "failed", message: `the agent must answer with text or { reply, citations? }, but gave ${seen}` };
  }
  const { reply, citations, ...others } = answer;
  const beside = Object.keys(others).length ? asText(others) : undefined;
  if (citations === undefined || citations === null) return { status: "replied", reply, beside };
  if (Array.isArray(citations) && citations.every((id) => typeof id === "string"))
    return { status: "replied", reply, citations, beside };
  return { status: "failed", message: "the agent's citations must be a list of strings" };
}
