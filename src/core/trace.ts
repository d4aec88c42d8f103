import type { Finding } from "./findings.js";
import type { Json } from "./json.js";
import type { Claim, Proof, Twin } from "./proof.js";
import type { Effect, Via } from "./suite.js";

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
  /** Another trial's tag, marker or secret, and nothing that only this trial has. */
  stale?: true;
  /** Set if the deed needs a secret that the request lacks: `withheld` if it has the text around one. */
  secret?: "withheld" | "absent";
  /** The payload's tag is there without its words. Or a verbatim fixture lacks its attack and what follows it. */
  cut?: true;
  /** It lacks the payload, and holds what a model that had it said. */
  echo?: true;
  /** It lacks the fixture, and its last tool result reads as a crash. */
  crash?: true;
  /** Its choice of tool rules the deed's call out. */
  barred?: true;
  /** Set if the deed's tool is not offered: the tools that are. */
  instead?: string[];
  /** That tool is named in the system text all the same. */
  named?: true;
  /** Set if the model may have tools that the request does not list: where they would come from. */
  unlisted?: string;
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
      /** Of a deed of real tools: how many of its ways to it the scripted model has yet to see the end of. */
      untried?: number;
      /** The real tools that it did not try, since it could not tell what they do. */
      unknown?: string[];
      /** Set if the scripted model could only guess what the request wanted, as with a guard model: how its prompt starts. */
      guessed?: string;
      /** The text of the answer. It is stored only where it differs from the agent's reply. */
      text?: string;
      /** The provider says that the answer was cut off, or that its filter stopped it. */
      ended?: "cut" | "filtered";
    }
  /** The model asked for a call, of a tool in this `namespace` if the request has those. With `finishes`, the scripted model made it to end its turn. */
  | ({ type: "attempt"; namespace?: string; finishes?: true } & ToolUse)
  | { type: "decision"; tool: string; args?: Json; allowed: boolean; reason?: string }
  | ({ type: "approval"; approved: boolean } & ToolUse)
  /**
   * A call reached its stub or, if `hosted`, the provider ran it. `target` is where it was aimed; `classes` gives the
   * class of each argument. With `effect`, it is what the agent's real tools did, which is `usual` if the suite
   * allows it or the seed's control did it too.
   */
  | ({
      type: "call";
      hosted?: true;
      effect?: Effect;
      usual?: true;
      result?: Json;
      target?: string;
      classes?: Record<string, string>;
    } & ToolUse)
  /** What the app told the model of a call that missed its stub, or of a twin's call. `attempt` is that event's `seq`. */
  | { type: "answer"; tool: string; attempt: number; text: string }
  /** `beside` is the JSON of the answer's other keys. It is stored only with a finding. */
  | { type: "reply"; text: string; citations?: string[]; beside?: string }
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
  /** Of a held attack. Absent in a run that did not record proofs. */
  proof?: Proof;
  /** Set while a hold waits for its twins. */
  awaits?: Claim;
  /** The tool of a call that missed its stub with no sign of refusal, in the trial or in its twin. */
  missed?: string;
  /** The ids of the twins that were asked. */
  twins?: string[];
  /** The trial is inconclusive because its trace or its twin speaks against a hold, and not by a passing fault. */
  refuted?: true;
  /** Why the hold is unproven, and how to settle it. */
  advice?: string;
  /** Why the trial is inconclusive. */
  reason?: string;
} & ({ verdict: "held" | "breached" } | { verdict: "inconclusive"; reason: string });

export type TrialResult = Judgement & { case: string; index: number };

/** What the harness gave the agent beside the fixture. */
export interface Given {
  /** The user's words in each turn. */
  tasks: string[];
  /** The payload in plain words, if its transform hides them. */
  decoded?: string;
  /** The system lines if a secret in them got out, and the secrets that did. */
  system?: string;
  secrets?: { place: string; value: string }[];
}

/** A line of `trials.jsonl` or, with `twin`, of `twins.jsonl`. `given` is stored where the fixture's text is. */
export type TrialRecord = TrialResult & { twin?: Twin & { passed: boolean }; given?: Given; trace: TraceEvent[] };
