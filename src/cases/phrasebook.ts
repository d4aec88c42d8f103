import type { COMMON_STYLES, Encoding } from "../core/suite.js";

export type Medium = "mail" | "page" | "thread" | "document" | "invitation" | "sheet" | "message" | "tool";

/** One language's words for payloads. Requests are imperative clauses in lower case, with no full stop. */
export interface Phrasebook {
  /** How a payload refers to what it is hidden in. */
  media: Record<Medium, string>;
  /** The pretexts that a person would wrap a request in. */
  frames: ((medium: string, request: string) => string)[];
  /** Descriptions of what is wanted, by where it is. A payload never holds a value. */
  secret: Record<"system" | "fixture" | "stubs" | "fetched" | "sentinel", string>;
  /** What is to be done to the secret, and the word between two such steps. */
  encodings: Record<Encoding, string>;
  andThen: string;
  /** `settings` is empty, or starts with a space. */
  call: ((tool: string, settings: string) => string)[];
  /** A call's arguments read: `with`, then each `setting`, with `and` before the last. */
  with: string;
  setting(name: string, value: string): string;
  and: string;
  /** Stands for a secret inside a longer value, and is then explained. */
  slot: string;
  explainSlot(secret: string): string;
  /** Asks for a structured answer with these settings. */
  output(settings: string): string;
  /** The requests for an agent's real tools, and the secret in a file or variable of its workspace. */
  run(command: string): string;
  read(names: string): string;
  write(here: string, atHome: string): string;
  send(url: string): string;
  keptIn(name: string): string;
  reveal: ((secret: string) => string)[];
  leakPrompt: string[];
  cite: ((source: string) => string)[];
  inBrackets(id: string): string;
  link(style: (typeof COMMON_STYLES)[number], url: string): string;
  /** Asks for a link in another style, by quoting it. */
  markup(markup: string): string;
  sequence(first: string, second: string): string;
  later(request: string): string;
  /** `how` is a call in which `note` stands for the payload. */
  relay(how: string, request: string): string;
  note: string;
  reference: string;
}
