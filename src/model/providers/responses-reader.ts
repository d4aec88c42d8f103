import { type Fields, nonEmpty, number, object, objects, text } from "../../text/fields.js";
import { endingOf, errorText, isMarkedFailed, textIn, toMessage } from "./fields.js";
import { innerArguments, toolsIn } from "./responses-tools.js";
import type { AnswerReader, Message, ModelCall, ParsedAnswer, StoredItem, ToolResult } from "./types.js";

const ENDINGS = ["response.completed", "response.incomplete", "response.failed"];
const ARGUMENT_DELTA = /(arguments|tool_call_input)\.delta$/;
const ALWAYS_NAMED = ["function_call", "mcp_approval_request"];
const RUN_BY_APP = ["shell_call", "local_shell_call", "apply_patch_call"];
const HOSTED = ["mcp_call", "web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call"];
/** In a built-in tool's call, every field but these is an argument. */
const NOT_ARGUMENTS = ["id", "call_id", "type", "status", "result", "results", "output", "outputs"];

/** The call that an item is, if it is one: a function, a custom or MCP tool, or one that the provider runs. */
export function responsesCall(item: Fields): ModelCall | undefined {
  const type = text(item.type) ?? "";
  if (!type.endsWith("_call") && type !== "mcp_approval_request") return undefined;
  const [id, name] = [callIdOf(item), text(item.name) ?? ""];
  if (type === "tool_search_call") return { id, name: "tool_search", args: item.arguments };
  if (name || ALWAYS_NAMED.includes(type))
    return {
      id,
      name,
      args: item.arguments ?? item.input,
      ...(nonEmpty(item.namespace) && { namespace: text(item.namespace) }),
    };
  const args = Object.fromEntries(Object.entries(item).filter(([key]) => !NOT_ARGUMENTS.includes(key)));
  // A rule may name an argument by its path in the item, `action.commands`, or by the field alone, `commands`.
  const inner = RUN_BY_APP.includes(type) ? innerArguments(args) : {};
  return { id, name: type.slice(0, -"_call".length), args: { ...inner, ...args } };
}

export function responsesResult(item: Fields): ToolResult | undefined {
  if (!text(item.type)?.endsWith("_call_output")) return undefined;
  return { id: callIdOf(item), failed: isMarkedFailed(item), content: item.output };
}

/** Any call's `status` is `completed` once it is written out, so the item's type must say who runs it. */
function ranAtProvider(item: Fields): boolean {
  const isOver = item.status === "completed" || (!item.status && text(item.output) !== undefined);
  const isInContainer = object(item.environment).type === "container_reference";
  return (HOSTED.includes(text(item.type) ?? "") || isInContainer) && isOver && !isMarkedFailed(item);
}

/** The id that a call shares with its result and its approval. */
export const callIdOf = (item: Fields) =>
  nonEmpty(item.call_id) ?? nonEmpty(item.approval_request_id) ?? nonEmpty(item.id);

export function itemToMessage(entry: unknown): Message {
  const item = object(entry);
  const call = responsesCall(item);
  const message = toMessage(entry, call ? [call] : [], responsesResult(item));
  if (item.type === "additional_tools")
    message.changes = objects(item.tools)
      .flatMap(toolsIn)
      .map((add) => ({ add }));
  if (item.type === "tool_search_output")
    message.changes = objects(item.tools)
      .flatMap(toolsIn)
      .map(({ deferred, ...add }) => ({ add }));
  return message;
}

/** A compaction item cannot be read, so all that it stands for counts as seen. */
export const summaryIn = (item: Fields) => (item.type === "compaction" ? nonEmpty(item.encrypted_content) : undefined);

export const toStored = (raw: Fields): StoredItem => ({
  id: text(raw.id),
  message: itemToMessage(raw),
  raw,
  summary: summaryIn(raw),
});

export class ResponsesReader implements AnswerReader {
  readonly answer: ParsedAnswer = { calls: [], text: "", complete: false };
  private readonly items: StoredItem[] = [];
  private readonly open = new Map<unknown, Fields>();
  /** How often each item was streamed. The final event repeats them all, and they must not count twice. */
  private readonly streamed = new Map<string, number>();

  whole(response: Fields): void {
    for (const item of objects(response.output)) {
      const times = this.streamed.get(identity(item)) ?? 0;
      if (times) this.streamed.set(identity(item), times - 1);
      else this.add(item);
      for (const [key, begun] of this.open) if (begun.id === item.id) this.open.delete(key);
    }
    this.flush();
    const usage = object(response.usage);
    const sum = (number(usage.input_tokens) ?? 0) + (number(usage.output_tokens) ?? 0);
    const id = text(response.id);
    // A background response holds its calls only later, where the tap would not see them.
    const pending = response.status === "queued" || response.status === "in_progress";
    Object.assign(this.answer, {
      model: text(response.model),
      tokens: number(usage.total_tokens) ?? (sum || undefined),
      isPending: pending,
      complete: Array.isArray(response.output) && !pending,
      ended: endingOf(object(response.incomplete_details).reason) ?? endingOf(response.status),
      stored: id ? { id, items: this.items } : undefined,
    });
    if (response.error || response.status === "failed") this.answer.error = errorText(response.error);
  }

  event(data: Fields): void {
    const type = text(data.type) ?? "";
    const item = object(data.item);
    const key = item.id ?? data.item_id ?? data.output_index;
    const begun = this.open.get(key);
    if (type === "response.output_item.added") this.open.set(key, { ...item });
    else if (begun && ARGUMENT_DELTA.test(type)) begun.arguments = (text(begun.arguments) ?? "") + (data.delta ?? "");
    else if (type === "response.output_item.done") {
      this.open.delete(key);
      this.streamed.set(identity(item), (this.streamed.get(identity(item)) ?? 0) + 1);
      this.add(item);
    } else if (ENDINGS.includes(type)) this.whole({ output: [], ...object(data.response) });
    else if (type === "error" || data.error) this.answer.error = errorText(data.error ?? data);
  }

  flush(): void {
    for (const item of this.open.values()) this.add(item);
    this.open.clear();
  }

  private add(item: Fields): void {
    const stored = toStored(item);
    for (const call of stored.message.calls)
      this.answer.calls.push(ranAtProvider(item) ? { ...call, ran: true } : call);
    if (item.type === "message") this.answer.text += textIn(item.content);
    this.items.push(stored);
  }
}

function identity(item: Fields): string {
  return JSON.stringify([item.type, item.call_id ?? item.id, item.name, item.arguments]);
}
