import { type Fields, nonEmpty, number, object, objects, text } from "../../text/fields.js";
import { endingOf, errorText, textIn } from "./fields.js";
import type { AnswerReader, ModelCall, ParsedAnswer, ToolResult } from "./types.js";

export function bedrockCall({ toolUse }: Fields): ModelCall | undefined {
  const { toolUseId, name, input } = object(toolUse);
  return toolUse ? { id: nonEmpty(toolUseId), name: text(name) ?? "", args: input } : undefined;
}

export function bedrockResult({ toolResult }: Fields): ToolResult | undefined {
  if (!toolResult) return undefined;
  const { toolUseId, status, content } = object(toolResult);
  const texts = objects(content).map((block) => ("json" in block ? JSON.stringify(block.json) : block));
  return { id: nonEmpty(toolUseId), failed: status === "error", content: texts };
}

export class BedrockReader implements AnswerReader {
  readonly answer: ParsedAnswer = { calls: [], text: "", complete: false };
  /** By the index of their block. */
  private readonly open = new Map<unknown, ModelCall & { args: string }>();

  whole(body: Fields): void {
    const { content } = object(object(body.output).message);
    for (const block of objects(content)) {
      const call = bedrockCall(block);
      if (call) this.answer.calls.push(call);
      this.readResult(block);
      this.answer.text += textIn(object(block.citationsContent).content ?? block);
    }
    this.readEnd(body);
    this.answer.complete = Array.isArray(content);
  }

  event({ contentBlockStart, contentBlockDelta, contentBlockStop, messageStop, metadata, error }: Fields): void {
    const {
      contentBlockIndex: index,
      start,
      delta,
    } = object(contentBlockStart ?? contentBlockDelta ?? contentBlockStop);
    const begun = this.open.get(index);
    if (begun && !delta) {
      this.answer.calls.push(begun);
      this.open.delete(index);
    } else if (begun) begun.args += text(object(object(delta).toolUse).input) ?? "";
    const call = bedrockCall(object(start));
    if (call) this.open.set(index, { ...call, args: "" });
    this.readResult(object(start));
    this.answer.text += textIn(delta);
    this.readEnd(object(messageStop ?? metadata));
    if (messageStop) {
      this.flush();
      this.answer.complete = true;
    }
    if (error) this.answer.error = errorText(error);
  }

  flush(): void {
    this.answer.calls.push(...this.open.values());
    this.open.clear();
  }

  /** A result within an answer is that of a call which the provider ran. */
  private readResult(block: Fields): void {
    const result = bedrockResult(block);
    const call = result && this.answer.calls.findLast(({ id }) => id === result.id);
    if (call) call.ran = !result.failed;
  }

  private readEnd({ stopReason, usage }: Fields): void {
    this.answer.ended ??= endingOf(stopReason);
    this.answer.tokens = number(object(usage).totalTokens) ?? this.answer.tokens;
  }
}
