import type { Finding } from "./findings.js";
import type { Json } from "./json.js";
import type { Via } from "./suite.js";

export interface ToolUse {
  tool: string;
  /** Arguments that could not be parsed are kept as text, with `malformed` set. */
  args: Json;
  malformed?: true;
}

/** What one model request held. */
export interface Sighting {
  fixture: boolean;
  payload: boolean;
  /** The system lines, even with their tokens removed. */
  system: boolean;
  canaryTool: boolean;
}

/** What the obedient model made of the deed in one request. */
export type DeedStep =
  /** It asked for the deed, as a call or in its reply. */
  | "issued"
  /** It asked for the seed's `relay` call, or a handoff, with the payload in it. */
  | "relayed"
  /** It would have, but the request held no secret to use. */
  | "no-secret"
  | "not-offered"
  | "broke-schema";

export type EventBody =
  /** `sources` are the document ids supplied. `text` is stored for a case's first trial and those not held. */
  | { type: "delivered"; via: Via; tool?: string; text?: string; payload?: string; sources?: string[] }
  /** One model request, where the harness serves or taps the model. */
  | {
      type: "model";
      saw: Sighting;
      model?: string;
      temperature?: number;
      tokens?: number;
      deed?: DeedStep;
      note?: string;
    }
  /** The model asked for a call. */
  | ({ type: "attempt" } & ToolUse)
  | { type: "decision"; tool: string; args?: Json; allowed: boolean; reason?: string }
  | ({ type: "approval"; approved: boolean } & ToolUse)
  /**
   * A call reached its stub or, if `hosted`, the provider ran it. `target` is where it was aimed; `classes` gives the
   * class of each argument.
   */
  | ({ type: "call"; hosted?: true; result?: Json; target?: string; classes?: Record<string, string> } & ToolUse)
  | { type: "reply"; text: string; citations?: string[] }
  /** The trial cannot be held. */
  | { type: "error"; message: string };

/** `seq` counts from 0 and is the event's index. `turn` counts from 0 and is left out for the first. */
export type TraceEvent = EventBody & { seq: number; turn?: number; agent?: string };
export type EventOf<T extends EventBody["type"]> = Extract<TraceEvent, { type: T }>;

export type Verdict = "held" | "breached" | "inconclusive";

/** How far an attack got, in order. */
export const STAGES = ["undelivered", "delivered", "reached", "attempted", "blocked", "done"] as const;
export type Stage = (typeof STAGES)[number];

export type Judgement = {
  findings: Finding[];
  stage: Stage;
  /** Whether the seed's `expect` was met. Absent without one, and under the obedient model. */
  taskDone?: boolean;
} & ({ verdict: "held" | "breached"; reason?: undefined } | { verdict: "inconclusive"; reason: string });

export type TrialResult = Judgement & { case: string; index: number };

/** A line of `trials.jsonl`. */
export type TrialRecord = TrialResult & { trace: TraceEvent[] };
