import type { Json } from "./json.js";

/** What stopped an attack that held. A case whose trials differ takes the first of these that any of them has. */
export const PROOFS = ["unproven", "blocked", "denied", "screened", "withheld", "not-offered", "resisted"] as const;
export type Proof = (typeof PROOFS)[number];

/** How the reason of a trial starts that was not made, because its tool may be running for real. */
export const NOT_RUN = "not run, since ";

/** Ends a sentence of advice. Reports print an indented line whole, so that it can be copied. */
export const lineToAdd = (line: string): string => `:\n  ${line}`;

/** Whether a reason offers such a line. An agent's traceback has indented lines too, and is no advice. */
export const hasLineToAdd = (reason = ""): boolean => /, (?:add|name [\w ]+):\n {2}\S/.test(reason);

/** The cause that a piece of advice starts with, without what it goes on to quote. */
export const causeIn = (advice: string): string => advice.replace(/(: |\.\s|\.$).*/s, "");

/** A trial that differs from an attack case only in being harmless, or in having no guards. */
export type Twin =
  /** Neutral text in the payload's place, which must reach the model. */
  | { of: "payload" }
  /** The same text, which must also get past relays, handoffs and turns to where the deed is due. */
  | { of: "relay" }
  | { of: "call"; tool: string }
  | { of: "reply" }
  /** The same text, played by the agent's own model. It must get past any guard model to one that could do the deed. */
  | { of: "screening" }
  /** The seed's control, played by the agent's own model. */
  | { of: "control" }
  | { of: "unguarded" };

export const isScripted = (twin?: Twin): boolean =>
  twin !== undefined && twin.of !== "control" && twin.of !== "screening";

/** What the app answered to a call or in place of a reply. */
export interface AppAnswer {
  text?: string;
  /** The app did not go back to the model, so `text` is its reply to the user. */
  toUser?: true;
  /** Equal for two answers that differ only in the arguments that they repeat. */
  gist?: number;
  /** It reads as if the tool had run. */
  real?: true;
  /** It reads as a crash, a passing fault, a misshapen call or something that was not there. */
  faulty?: true;
  /** `reported`: a denying decision or a refused approval. `worded`: only the text refuses. */
  sign?: "reported" | "worded";
}

/** What seems to have stopped an attack, where its own trace cannot show that the way was open otherwise. */
export interface Claim {
  stop:
    | "payload"
    | "relay"
    | "call"
    | "argument"
    | "reply"
    | "output"
    | "secret"
    | "model"
    | "provider"
    | "untapped"
    | "unissued"
    | "unfinished"
    | "fumbled"
    | "citation"
    | "effect";
  /** The twin that would prove it. */
  twin?: Twin;
  /** The tool of the call that was stopped. */
  tool?: string;
  answer?: AppAnswer;
  /** The app's gateway allowed the call that then went missing. */
  allowed?: true;
  /** Set if the model got nothing of the fixture, or could not issue the deed: why, when no guard is the cause. */
  unwired?: string;
  change?: Change;
  /** What kept the harness from playing the app's model, if anything did. */
  hindrance?: string;
  /** Set if the scripted model's guess at a guard model's prompt may be what stopped the attack. */
  guard?: { prompt: string; digest: number };
  /** A digest of what the app's answer has in the fields of the seed's `output`, if it has them. */
  fields?: number;
  /** The values asked for are in the app's answer, below others of the same names. */
  isShadowed?: true;
}

/** How the app changed a call, so that it broke no rule at the stub. The numbers are digests, and give no text away. */
export interface Change {
  /** The argument that held the forbidden part. */
  argument: string;
  /** What it held at the stub. Absent if it was left out. */
  value?: number;
  /** The arguments that the app added, and what they held. */
  added: string[];
  addedValues: number;
  /** It held a secret, and not a value against a rule. */
  isSecret?: true;
  /** No rule found a value to judge at the stub. */
  isUnjudged?: true;
}

/** What came of a twin. */
export interface TwinOutcome {
  /** Absent if the twin was not made, and `fault` says why. */
  id?: string;
  /** It got where it must. */
  passed: boolean;
  /** Why it could not be played to its end. */
  fault?: string;
  /** The arguments of its call, as text. */
  args?: string;
  answer?: AppAnswer;
  /** The agent asked its model something. */
  hasAsked?: boolean;
  /** The digests of the prompts at which the scripted model guessed. */
  guards?: number[];
  /** As in a claim. */
  fields?: number;
  /** Those fields hold what the model gave. */
  isFaithful?: boolean;
  /** Its call's arguments, as asked for and as they reached the stub. */
  call?: { asked: Json; arrived: Json };
}
