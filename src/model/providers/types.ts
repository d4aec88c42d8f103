import type { JsonObject } from "../../core/json.js";
import type { ToolDefinition } from "../../core/suite.js";
import type { Fields } from "../../text/fields.js";

export interface OfferedTool extends ToolDefinition {
  /** The provider runs it, or it takes no JSON. The obedient model does not call it. */
  builtIn?: true;
  namespace?: string;
}

export interface ModelCall {
  id?: string;
  /** Empty if the call names no tool. */
  name: string;
  /** An object, or text that may be JSON. */
  args: unknown;
  namespace?: string;
  /** The provider ran it to its end. */
  ran?: boolean;
}

export interface ToolResult {
  /** The id of the call. */
  id?: string;
  /** The name of the tool, in the formats that repeat it. */
  name?: string;
  failed: boolean;
  content?: unknown;
}

export interface Message {
  /** Absent for a role or a kind of item that is new to us. */
  role?: "system" | "user" | "assistant" | "tool";
  /** Every string in it, whatever its kind of content: attached files and the arguments of calls too. */
  strings: string[];
  calls: ModelCall[];
  /** Set when the role is `tool`. */
  result?: ToolResult;
}

/** A request to a model, whatever its format. */
export interface ModelRequest {
  model?: string;
  temperature?: number;
  stream: boolean;
  messages: Message[];
  /** Every other string that the model sees, such as tools and `instructions`. A provider does not store these. */
  setup: string[];
  /** System text that is in no message. */
  instructions?: string;
  tools: OfferedTool[];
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

/** As much of a model's answer as has arrived. */
export interface ParsedAnswer {
  /** Calls whose arguments are whole. */
  calls: ModelCall[];
  text: string;
  /** The provider says that the answer was cut off, or that its filter stopped it. */
  ended?: "cut" | "filtered";
  model?: string;
  tokens?: number;
  /** The answer reached its proper end. */
  complete: boolean;
  /** The provider reported a failure within the answer. */
  error?: string;
  /** For a provider that stores answers: the ids by which later requests can refer to it and its items. */
  stored?: { id: string; items: { id?: string; message: Message }[] };
}

export interface AnswerReader {
  readonly answer: ParsedAnswer;
  /** Reads an answer that was not streamed. */
  whole(body: Fields): void;
  /** Reads the data of one event of a stream. */
  event(data: Fields): void;
  /** For a dialect whose stream ends in `[DONE]`. */
  done?(): void;
  /** Adds the calls that the stream left unfinished. */
  flush(): void;
}

export type StreamEvent = Fields | "[DONE]";

/** How the events of a streamed answer are put on the wire. */
export interface Framing {
  contentType: string;
  write(event: StreamEvent): string;
  /** Calls back with the data of each event. */
  parser(onData: (data: string) => void): { feed(chunk: Uint8Array): void; end(): void };
}

/** One format of requests and answers. `body` is always the request's. */
export interface Dialect {
  read(body: Fields): ModelRequest;
  /** Appends lines to the system prompt, in place. */
  inject(body: Fields, lines: string): void;
  write(answer: ScriptedAnswer, body: Fields): Fields;
  stream(answer: ScriptedAnswer, body: Fields): StreamEvent[];
  reader(): AnswerReader;
}
