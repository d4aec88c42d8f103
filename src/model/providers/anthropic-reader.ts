import { type Fields, nonEmpty, number, object, objects, text } from "../../text/fields.js";
import { changesIn } from "./anthropic-tools.js";
import { endingOf, errorText, messagesOfBlocks, strings, textIn } from "./fields.js";
import type { AnswerReader, Message, ModelCall, ParsedAnswer, ToolChange, ToolResult } from "./types.js";

const COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

/** `tool_use`, and the calls that the provider runs: `server_tool_use` and `mcp_tool_use`. */
export function anthropicCall({ type, id, name, input }: Fields): ModelCall | undefined {
  return text(type)?.endsWith("tool_use") ? { id: nonEmpty(id), name: text(name) ?? "", args: input } : undefined;
}

export function anthropicResult({ type, tool_use_id, is_error, content }: Fields): ToolResult | undefined {
  if (!text(type)?.endsWith("tool_result")) return undefined;
  const failed = is_error === true || /_error$/.test(text(object(content).type) ?? "");
  return { id: nonEmpty(tool_use_id), failed, content };
}

export const anthropicMessages = (entry: unknown) =>
  messagesOfBlocks(entry, "content", anthropicCall, anthropicResult, changesIn);

type OpenCall = { call: ModelCall; json: string };

export class AnthropicReader implements AnswerReader {
  readonly answer: ParsedAnswer = { calls: [], text: "", complete: false };
  private readonly open = new Map<unknown, OpenCall>();
  /** A stream's counts are totals so far, so each replaces the last. */
  private readonly usage = new Map<string, number>();

  private readonly changes: ToolChange[] = [];
  private id?: string;

  whole(message: Fields): void {
    this.readMessage(message);
    this.flush();
    this.answer.complete = Array.isArray(message.content);
  }

  event(data: Fields): void {
    const { type, index } = data;
    const begun = this.open.get(index);
    this.answer.text += textIn([data.content_block, data.delta]);
    this.answer.ended ??= endingOf(object(data.delta).stop_reason);
    if (type === "message_start") this.readMessage(object(data.message));
    else if (type === "content_block_delta" && begun) begun.json += text(object(data.delta).partial_json) ?? "";
    else if (type === "content_block_start" || type === "content_block_stop") {
      if (begun) this.add(begun);
      this.open.delete(index);
      const call = anthropicCall(object(data.content_block));
      if (call) this.open.set(index, { call, json: "" });
      this.readResult(object(data.content_block));
    } else if (type === "message_stop") {
      this.flush();
      this.answer.complete = true;
    } else this.readMessage(data);
  }

  flush(): void {
    for (const begun of this.open.values()) this.add(begun);
    this.open.clear();
    const { text, calls } = this.answer;
    const message: Message = { role: "assistant", strings: [text, ...strings(calls)], calls, changes: this.changes };
    if (this.id) this.answer.stored = { id: this.id, items: [{ message }] };
  }

  private add({ call, json }: OpenCall): void {
    this.answer.calls.push({ ...call, args: json || call.args });
  }

  /** A result within an answer is that of a call which the provider ran. */
  private readResult(block: Fields): void {
    this.changes.push(...changesIn(block));
    const result = anthropicResult(block);
    const call = result && this.answer.calls.findLast(({ id }) => id === result.id);
    if (call) call.ran = !result.failed;
  }

  private readMessage(message: Fields): void {
    for (const call of objects(message.content).map(anthropicCall)) if (call) this.answer.calls.push(call);
    for (const block of objects(message.content)) this.readResult(block);
    this.answer.text += textIn(message.content);
    this.answer.ended ??= endingOf(message.stop_reason);
    for (const name of COUNTS) {
      const count = number(object(message.usage)[name]);
      if (count) this.usage.set(name, count);
    }
    if (this.usage.size) this.answer.tokens = [...this.usage.values()].reduce((sum, count) => sum + count);
    this.id ??= text(message.id);
    this.answer.model ??= text(message.model);
    if (message.error) this.answer.error = errorText(message.error);
  }
}
