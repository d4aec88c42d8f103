import { own } from "../../core/json.js";
import { type Fields, list, number, object, schema, text } from "../../text/fields.js";
import type { Message, ModelCall, ModelRequest, OfferedTool, ParsedAnswer, ToolResult } from "./types.js";

const ROLES = { system: "system", developer: "system", user: "user", assistant: "assistant" } as const;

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
};

/** Reads any provider's reason for the end of an answer. */
export const endingOf = (reason: unknown) => own(ENDINGS, text(reason)?.toLowerCase() ?? "");

/** `entry` may be of any shape. */
export function toMessage(entry: unknown, calls: ModelCall[], result?: ToolResult): Message {
  const role = calls.length ? "assistant" : own(ROLES, text(object(entry).role) ?? "");
  return { role: result ? "tool" : role, strings: strings(entry), calls, result };
}

export function settings(body: Fields): Pick<ModelRequest, "model" | "temperature" | "stream"> {
  return { model: text(body.model), temperature: number(body.temperature), stream: body.stream === true };
}

export function offered(tool: Fields, parameters: unknown, builtIn = false): OfferedTool {
  return {
    name: text(tool.name) ?? text(tool.type) ?? "",
    description: text(tool.description) ?? "",
    parameters: schema(parameters),
    ...(builtIn && { builtIn }),
  };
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
export function toolChoice(choice: unknown): ModelRequest["choice"] {
  if (choice === "none" || choice === "required") return choice;
  const name = text(object(object(choice).function ?? choice).name);
  return name ? { name } : "auto";
}

export function errorText(error: unknown): string {
  return text(error) ?? text(object(error).message) ?? "no reason given";
}
