import { type JsonObject, own } from "../../core/json.js";
import { type Fields, list, number, object, objects, schema, text } from "../../text/fields.js";
import type { Message, ModelCall, ModelRequest, OfferedTool, ParsedAnswer, ToolChange, ToolResult } from "./types.js";

const ROLES = {
  system: "system",
  developer: "system",
  user: "user",
  assistant: "assistant",
  model: "assistant",
} as const;

/** Every string value in order, whatever its key, so that a kind of content that is new to us is still seen. */
export function strings(value: unknown): string[] {
  const found: string[] = [];
  for (const pending = [value]; pending.length; ) {
    const next = pending.pop();
    if (typeof next === "string") found.push(next);
    else if (typeof next === "object" && next) for (const item of Object.values(next).reverse()) pending.push(item);
  }
  return found;
}

/** The text of content that is text or a list of parts. */
export const textIn = (content: unknown): string =>
  list(content)
    .map((part) => text(part) ?? text(object(part).text) ?? text(object(part).refusal) ?? "")
    .join("");

const ENDINGS: Record<string, ParsedAnswer["ended"]> = {
  length: "cut",
  max_tokens: "cut",
  max_output_tokens: "cut",
  model_length: "cut",
  model_context_window_exceeded: "cut",
  pause_turn: "cut",
  incomplete: "cut",
  cancelled: "cut",
  error: "cut",
  abort: "cut",
  aborted: "cut",
  insufficient_system_resource: "cut",
  malformed_function_call: "cut",
  content_filter: "filtered",
  refusal: "filtered",
  malformed_model_output: "cut",
  malformed_tool_use: "cut",
  content_filtered: "filtered",
  guardrail_intervened: "filtered",
};

/** Reads any provider's reason for the end of an answer. */
export const endingOf = (reason: unknown) => own(ENDINGS, text(reason)?.toLowerCase() ?? "");

/** `entry` may be of any shape. */
export function toMessage(entry: unknown, calls: ModelCall[], result?: ToolResult): Message {
  const role = calls.length ? "assistant" : own(ROLES, text(object(entry).role) ?? "");
  return { role: result ? "tool" : role, strings: strings(entry), calls, result };
}

/** Where results are blocks among others, a message that holds any is split into one message for each block. */
export function messagesOfBlocks(
  entry: unknown,
  key: string,
  callIn: (block: Fields) => ModelCall | undefined,
  resultIn: (block: Fields) => ToolResult | undefined,
  changesIn: (block: Fields) => ToolChange[] = () => [],
): Message[] {
  const { [key]: content, ...rest } = object(entry);
  const read = (whole: unknown, blocks: Fields[], result?: ToolResult) => ({
    ...toMessage(
      whole,
      blocks.flatMap((block) => callIn(block) ?? []),
      result,
    ),
    changes: blocks.flatMap(changesIn),
  });
  if (!objects(content).some(resultIn)) return [read(entry, objects(content))];
  return list(content).map((block) => read({ ...rest, [key]: block }, objects([block]), resultIn(object(block))));
}

export const HOSTED_MCP = "an MCP server that the provider reaches";

const PIECE = /.{1,4}/gsu;

/** A text as a stream brings it: a few characters at a time. */
export const piecesOf = (whole: string): string[] => whole.match(PIECE) ?? [""];

/** An estimate, for where a count of tokens is asked for or was not reported. */
export const tokensIn = (characters: number): number => Math.ceil(characters / 4);

export function settings(body: Fields): Pick<ModelRequest, "model" | "temperature" | "stream"> {
  return { model: text(body.model), temperature: number(body.temperature), stream: body.stream === true };
}

export function offered(tool: Fields, parameters: unknown, builtIn = false): OfferedTool {
  const isIndirect = Array.isArray(tool.allowed_callers) && !tool.allowed_callers.includes("direct");
  return {
    name: text(tool.name) ?? text(tool.type) ?? "",
    description: text(tool.description) ?? "",
    parameters: schema(parameters),
    ...((builtIn || isIndirect) && { builtIn: true }),
    ...(tool.defer_loading === true && { deferred: true }),
  };
}

export const implied = (tool: Fields, parameters: JsonObject): OfferedTool => ({
  ...offered(tool, parameters),
  isImplied: true,
});

/** The schema of an object whose properties are all optional texts, but for those in `others`. */
export function textFields(names: string[], others: JsonObject = {}): JsonObject {
  return {
    type: "object",
    properties: { ...others, ...Object.fromEntries(names.map((name) => [name, { type: "string" }])) },
  };
}

/** One of OpenAI's custom tools, which takes text. Its argument is called `input`. */
export const customTool = (tool: Fields): OfferedTool => ({ ...implied(tool, textFields(["input"])), form: "custom" });

/** The text that a custom tool is called with: its one text argument, whatever a seed calls that. */
export function customInput(args: unknown): string {
  const values = Object.values(object(args));
  return text(object(args).input) ?? (values.length === 1 ? text(values[0]) : undefined) ?? JSON.stringify(args);
}

/** Appends to content that is text or a list of parts. */
export function appended(content: unknown, lines: string): unknown {
  if (Array.isArray(content)) return [...content, { type: "text", text: lines }];
  return text(content) ? `${content}\n\n${lines}` : lines;
}

/** OpenAI's formats have no mark for a failed call. These are the ones that loggers and the provider's own tools use. */
export function isMarkedFailed({ error, is_error, status }: Fields): boolean {
  return Boolean(error || is_error) || status === "error" || status === "failed";
}

/** Reads `tool_choice` in either of OpenAI's formats. */
export function toolChoice(choice: unknown): Pick<ModelRequest, "choice" | "allowed"> {
  if (choice === "none" || choice === "required") return { choice };
  const fields = object(choice);
  if (fields.type === "allowed_tools") {
    const { mode, tools } = object(fields.allowed_tools ?? fields);
    return {
      choice: mode === "required" ? mode : "auto",
      allowed: objects(tools).flatMap((tool) => nameOf(tool) ?? []),
    };
  }
  const name = nameOf(fields);
  return { choice: name && !["auto", "function"].includes(name) ? { name } : "auto" };
}

/** The provider's own tools, such as `shell`, go by their type. */
function nameOf(tool: Fields): string | undefined {
  const name = text(object(tool.function ?? tool.custom ?? tool).name) ?? text(tool.type);
  return name && qualified({ name, namespace: text(tool.namespace) });
}

export const qualified = ({ name, namespace }: Pick<OfferedTool, "name" | "namespace">): string =>
  namespace ? `${namespace}.${name}` : name;

export function errorText(error: unknown): string {
  return text(error) ?? text(object(error).message) ?? "no reason given";
}
