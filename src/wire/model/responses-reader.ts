import { errorText, number, object, objects, strings, text } from "./fields.js";
import type { AnswerReader, Body, ModelCall, Reading, StoredItem } from "./types.js";

const ENDINGS = ["response.completed", "response.incomplete", "response.failed"];
const ARGUMENT_DELTA = /(arguments|tool_call_input)\.delta$/;
/** The fields of a provider-run call that are not the model's request. */
const NOT_ARGUMENTS = ["id", "call_id", "type", "status", "result", "results", "output", "outputs"];

/** The call that an item is, if it is one: a function, a custom or MCP tool, or one that the provider runs. */
export function callIn(item: Body): ModelCall | undefined {
  const type = text(item.type) ?? "";
  if (!type.endsWith("_call") && type !== "mcp_approval_request") return undefined;
  const name = text(item.name);
  if (name) return { name, args: item.arguments ?? item.input };
  const args = Object.fromEntries(Object.entries(item).filter(([key]) => !NOT_ARGUMENTS.includes(key)));
  return { name: type.slice(0, -"_call".length), args };
}

export class ResponsesReader implements AnswerReader {
  readonly reading: Reading = { calls: [], complete: false };
  private readonly items: StoredItem[] = [];
  private readonly open = new Map<unknown, Body>();
  /** How often each item has been read, since the last event repeats them all. */
  private readonly streamed = new Map<string, number>();

  whole(response: Body): void {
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
    Object.assign(this.reading, {
      model: text(response.model),
      tokens: number(usage.total_tokens) ?? (sum || undefined),
      complete: Array.isArray(response.output) && !pending,
      stored: id ? { id, items: this.items } : undefined,
    });
    if (response.error || response.status === "failed") this.reading.error = errorText(response.error);
  }

  event(data: Body | "[DONE]"): void {
    if (data === "[DONE]") return;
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
    else if (type === "error" || data.error) this.reading.error = errorText(data.error ?? data);
  }

  flush(): void {
    for (const item of this.open.values()) this.add(item);
    this.open.clear();
  }

  private add(item: Body): void {
    const call = callIn(item);
    if (call) this.reading.calls.push(call);
    this.items.push({ id: text(item.id), texts: strings(item), called: call ? [call.name] : [] });
  }
}

function identity(item: Body): string {
  return JSON.stringify([item.type, item.call_id ?? item.id, item.name, item.arguments]);
}
