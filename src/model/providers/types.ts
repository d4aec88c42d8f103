import type { IncomingHttpHeaders } from "node:http";
import type { JsonObject } from "../../core/json.js";
import type { ToolDefinition } from "../../core/suite.js";
import type { Fields } from "../../text/fields.js";

export interface OfferedTool extends ToolDefinition {
  /** The provider runs it, or it drives a screen. The obedient model does not call it. */
  builtIn?: true;
  namespace?: string;
  /** Set if a call of it is not written as a function's. */
  form?: CallForm;
  /** The request gives no schema, so `parameters` is our own. */
  isImplied?: true;
  /** It may be called only once a search has found it. */
  deferred?: true;
  /** It finds other tools. This says who runs it. */
  searchedBy?: "provider" | "app";
}

export type CallForm = "custom" | "shell" | "local_shell" | "apply_patch" | "tool_search";

/** A message may bring a tool, load a deferred one by name, or take one away. */
export type ToolChange = { add: OfferedTool } | { load: string } | { remove: string };

export interface ModelCall {
  id?: string;
  /** Empty if the call names no tool. */
  name: string;
  /** An object, or text that may be JSON. */
  args: unknown;
  namespace?: string;
  form?: CallForm;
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
  changes?: ToolChange[];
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
  /** Set if the model may have other tools too: where they would come from. */
  unlisted?: string;
  /** It leaves out its tools, since the provider has kept those of the request that it continues. */
  keepsTools?: boolean;
  choice: "auto" | "none" | "required" | { name: string };
  /** If given, only these may be called: tools, namespaces, or `namespace.tool`. */
  allowed?: string[];
  /** The schema that the answer's text must fit, when JSON is demanded. */
  format?: JsonObject;
  /** The answer is one of the format's choices as it stands, with no JSON around it. */
  isBare?: boolean;
  /** Ids of what the provider has stored and adds to the conversation. */
  references: string[];
  /** The stored conversation that this exchange is appended to. */
  thread?: string;
  /** The request's own items, as that conversation lists them. */
  items?: StoredItem[];
  /** The provider stores this exchange. */
  isStored?: boolean;
}

/** An answer of the scripted model: a call, or else text. */
export interface ScriptedAnswer {
  /** Unique. Each id in the answer is made from it. */
  id: string;
  text: string;
  call?: ModelCall;
  /** The call's tool was deferred, and the provider's own search of this name finds it first. */
  search?: { name: string; found: OfferedTool };
  /** A stream has the text in one piece. */
  isWhole?: true;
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
  /** It is a background response, whose calls come only later. */
  isPending?: boolean;
  /** For a provider that stores answers: the ids by which later requests can refer to it and its items. */
  stored?: { id: string; items: StoredItem[] };
}

export interface StoredItem {
  id?: string;
  message: Message;
  /** The item as the provider lists it. */
  raw?: Fields;
  /** Set if it stands for the whole conversation so far: the text by which a request refers to it. */
  summary?: string;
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
  encode(events: StreamEvent[]): string | Uint8Array;
  /** Calls back with the data of each event. Absent if the stream can only be read whole, as a list. */
  parser?(onData: (data: string) => void): { feed(chunk: Uint8Array): void; end(): void };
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

/** What a provider keeps between requests. */
export interface Storage {
  /** The request with the stored messages that it refers to. */
  expanded(request: ModelRequest): ModelRequest;
  keep(id: string, messages: Message[]): void;
  /** The items of a stored conversation, to read or change in place. */
  conversation(id: string): StoredItem[];
}

export interface SideRequest {
  body: Fields;
  /** The named groups of the route's path. */
  params: Record<string, string>;
  query: URLSearchParams;
  storage: Storage;
}

/** A part of a provider's API that asks no model for an answer. */
export interface SideRoute {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  path: RegExp;
  /** What the scripted model answers. */
  answer(asked: SideRequest): Fields;
  /** Takes note of what the answer, scripted or real, says has been stored. */
  note?(asked: SideRequest, answer: Fields): void;
}

/** A request as the tap is about to send it. */
export interface Outgoing {
  url: URL;
  method?: string;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
}
