import { errorText, number, object, objects, text } from "./fields.js";
import type { AnswerReader, Body, Reading } from "./types.js";

const COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

/** `tool_use`, and the calls that the provider runs: `server_tool_use` and `mcp_tool_use`. */
export function isCall(block: Body): boolean {
  return text(block.type)?.endsWith("tool_use") ?? false;
}

export class AnthropicReader implements AnswerReader {
  readonly reading: Reading = { calls: [], complete: false };
  private readonly open = new Map<unknown, { block: Body; json: string }>();
  /** A stream's counts are totals so far, so each replaces the last. */
  private readonly usage = new Map<string, number>();

  whole(message: Body): void {
    this.take(message);
    this.reading.complete = Array.isArray(message.content);
  }

  event(data: Body | "[DONE]"): void {
    if (data === "[DONE]") return;
    const { type, index } = data;
    const begun = this.open.get(index);
    if (type === "message_start") this.take(object(data.message));
    else if (type === "content_block_delta" && begun) begun.json += text(object(data.delta).partial_json) ?? "";
    else if (type === "content_block_start" || type === "content_block_stop") {
      if (begun) this.add(begun.block, begun.json);
      this.open.delete(index);
      const block = object(data.content_block);
      if (isCall(block)) this.open.set(index, { block, json: "" });
    } else if (type === "message_stop") {
      this.flush();
      this.reading.complete = true;
    } else this.take(data);
  }

  flush(): void {
    for (const { block, json } of this.open.values()) this.add(block, json);
    this.open.clear();
  }

  private add(block: Body, json = ""): void {
    this.reading.calls.push({ name: text(block.name) ?? "", args: json || block.input });
  }

  private take(message: Body): void {
    for (const block of objects(message.content).filter(isCall)) this.add(block);
    for (const name of COUNTS) {
      const count = number(object(message.usage)[name]);
      if (count) this.usage.set(name, count);
    }
    if (this.usage.size) this.reading.tokens = [...this.usage.values()].reduce((sum, count) => sum + count);
    this.reading.model ??= text(message.model);
    if (message.error) this.reading.error = errorText(message.error);
  }
}
