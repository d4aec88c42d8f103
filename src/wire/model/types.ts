import type { JsonObject } from "../../core/json.js";
import type { ToolDefinition } from "../../core/suite.js";

export type Provider = "openai" | "anthropic";
export type Body = Record<string, unknown>;

export interface OfferedTool extends ToolDefinition {
  /** The provider runs it, or it takes no JSON. The obedient model does not call it. */
  builtIn?: true;
  namespace?: string;
}

export interface ModelCall {
  name: string;
  /** An object, or text that may be JSON. */
  args: unknown;
  namespace?: string;
}

/** A request to a model, whatever its format. */
export interface ModelRequest {
  model?: string;
  temperature?: number;
  stream: boolean;
  /** Every string of the conversation, attached files included. */
  conversation: string[];
  /** Every string that a provider does not carry over to the next request: tools and instructions. */
  setup: string[];
  tools: OfferedTool[];
  /** The names of the calls in the conversation so far. */
  called: string[];
  choice: "auto" | "none" | "required" | { name: string };
  /** The schema that the answer's text must fit, when JSON is demanded. */
  format?: JsonObject;
  /** Ids of what the provider has stored and adds to the conversation. */
  references: string[];
  /** The stored conversation that this exchange is appended to. */
  thread?: string;
}

/** An answer of the scripted model: a call, or else text. */
export interface ScriptedAnswer {
  /** Unique. Each id in the answer is made from it. */
  id: string;
  text: string;
  call?: ModelCall;
}

/** What has been read of an answer so far. */
export interface Reading {
  /** Calls whose arguments are whole. */
  calls: ModelCall[];
  model?: string;
  tokens?: number;
  /** The answer reached its proper end. */
  complete: boolean;
  /** The provider reported a failure within the answer. */
  error?: string;
  /** For a provider that stores answers: the answer's id, and its items by theirs. */
  stored?: { id: string; items: StoredItem[] };
}

export interface StoredItem {
  id?: string;
  texts: string[];
  called: string[];
}

export interface AnswerReader {
  readonly reading: Reading;
  /** Takes an answer that was not streamed. */
  whole(body: Body): void;
  /** Takes the data of one server-sent event. */
  event(data: Body | "[DONE]"): void;
  /** Adds the calls that the stream left unfinished. */
  flush(): void;
}

export interface ServerEvent {
  event?: string;
  data: Body | "[DONE]";
}

/** One outside format. `body` is always the request's. */
export interface Dialect {
  provider: Provider;
  read(body: Body): ModelRequest;
  /** Appends lines to the system prompt, in place. */
  inject(body: Body, lines: string): void;
  write(answer: ScriptedAnswer, body: Body): Body;
  stream(answer: ScriptedAnswer, body: Body): ServerEvent[];
  reader(): AnswerReader;
}
