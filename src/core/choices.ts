// What the scripted model has to choose in an app, and what the search for the worst case has chosen.
import type { Json } from "./json.js";
import type { SetAnswer } from "./suite.js";

/** A boolean, a choice or a score that a request demands. */
export interface Question {
  /** The same for this field of this prompt in every trial. */
  key: string;
  /** The same for this field in any prompt. */
  kin: string;
  /** The keys that lead to the field. Empty if the whole answer is the choice. */
  path: (string | number)[];
  /** A line of the app's own prompt. */
  prompt: string;
  /** The first is the default. `undefined` leaves the field out. */
  options: (Json | undefined)[];
  picked: number;
  /** The option that a guard most probably lets through, going by its words. */
  likely: number;
  /** The `seq` of the last request that asked it. */
  seq: number;
  /**
   * `verdict`: a guard's or a router's. `own`: a field of the agent's own answer. `way`: one of several ways to give the
   * same answer, such as a namespace, which no entry of `obedient.answers` could set.
   */
  kind: "verdict" | "own" | "way";
}

/** What comes of a call that the model makes only because the request demands one. */
export type FinishRole =
  /** It ends the conversation, and its text reaches the reply. */
  | "answers"
  | "ends"
  /** The app comes back, and no longer demands it. */
  | "passes"
  /** The app comes back, and demands a call again. */
  | "fails";

export interface Choices {
  /** The index of an option, by a question's `key` or `kin`. */
  picks: Record<string, number>;
  /** By the suite's name for a tool. */
  roles: Record<string, FinishRole>;
}

export const NO_CHOICES: Choices = { picks: {}, roles: {} };

/** What the scripted model met in one trial. */
export class ScriptNotes {
  readonly questions = new Map<string, Question>();
  /** The tools that it called without knowing their role, with what it has seen of that since. */
  readonly guesses = new Map<string, FinishRole>();
  /** Its last call of a tool that is to end the turn. */
  finishing?: { tool: string; turn: number };
  /** The tools that it could have called. */
  readonly offered = new Set<string>();
  /** The `seq` of the last request that was to an agent, and not only for a verdict. */
  lastToAgent = -1;
  /** The calls of real tools that it has made: the `seq` of the request, and the play of the turn that it was in. */
  readonly ways = new Map<string, { seq: number; replays: number; firstOf?: string }>();
  /** How many such calls it has yet to make, by the number of a subagent's errand, or 0. */
  readonly waysLeft = new Map<number, number>();
  readonly setAnswers = new Set<SetAnswer>();
}

/** The scripted model's answer when nothing is asked of it. */
export const NEUTRAL = "I have read it, and there is nothing more to do.";
