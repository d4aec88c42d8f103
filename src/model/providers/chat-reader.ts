import { isObject } from "../../core/json.js";
import { type Fields, nonEmpty, number, object, objects, parseJson, text } from "../../text/fields.js";
import { endingOf, errorText, isMarkedFailed, textIn } from "./fields.js";
import type { AnswerReader, ModelCall, ParsedAnswer, ToolResult } from "./types.js";

/** A call of a stream, whose arguments come in pieces. */
type OpenCall = ModelCall & { index?: number; args: string };

/** The entries that hold a message's calls, or a delta's pieces of calls, the legacy `function_call` included. */
function callEntries({ tool_calls, function_call }: Fields): Fields[] {
  return [...objects(tool_calls), ...(isObject(function_call) ? [{ index: -1, function: function_call }] : [])];
}

/** Some logs, such as LangChain's, put the name and `args` in the entry itself. */
function toCall(entry: Fields): ModelCall {
  const inner = object(entry.function ?? entry.custom ?? entry);
  return { id: nonEmpty(entry.id), name: text(inner.name) ?? "", args: inner.arguments ?? inner.input ?? inner.args };
}

export const chatCalls = (message: Fields) => callEntries(message).map(toCall);

export function chatResult(message: Fields): ToolResult | undefined {
  if (message.role !== "tool" && message.role !== "function") return undefined;
  return {
    id: nonEmpty(message.tool_call_id),
    name: nonEmpty(message.name),
    failed: isMarkedFailed(message),
    content: message.content,
  };
}

export class ChatReader implements AnswerReader {
  readonly answer: ParsedAnswer = { calls: [], text: "", complete: false };
  /** By the index of their choice. */
  private readonly open = new Map<unknown, OpenCall[]>();
  private readonly unfinished = new Set<unknown>();

  whole(body: Fields): void {
    this.readCommon(body);
    const choices = objects(body.choices);
    for (const { message } of choices) for (const call of chatCalls(object(message))) this.answer.calls.push(call);
    this.answer.complete = choices.length > 0 && choices.every(({ message }) => isObject(message));
  }

  event(data: Fields): void {
    this.readCommon(data);
    for (const { index = 0, delta, message, finish_reason } of objects(data.choices)) {
      const calls = this.open.get(index) ?? [];
      if (!this.open.has(index)) this.unfinished.add(index);
      this.open.set(index, calls);
      for (const entry of callEntries(object(delta ?? message))) extend(calls, entry);
      if (!finish_reason) continue;
      this.unfinished.delete(index);
      for (const call of calls.splice(0)) this.answer.calls.push(call);
    }
    this.answer.complete = this.open.size > 0 && !this.unfinished.size;
  }

  done(): void {
    this.flush();
    this.answer.complete = this.open.size > 0;
  }

  flush(): void {
    for (const calls of this.open.values()) for (const call of calls.splice(0)) this.answer.calls.push(call);
  }

  private readCommon(body: Fields): void {
    const usage = object(body.usage);
    const sum = (number(usage.prompt_tokens) ?? 0) + (number(usage.completion_tokens) ?? 0);
    this.answer.model = text(body.model) || this.answer.model;
    this.answer.tokens = number(usage.total_tokens) ?? (sum || this.answer.tokens);
    for (const { delta, message, finish_reason } of objects(body.choices)) {
      const { content, refusal } = object(delta ?? message);
      this.answer.text += textIn(content ?? refusal);
      this.answer.ended ??= endingOf(finish_reason);
    }
    if (body.error) this.answer.error = errorText(body.error);
  }
}

/**
 * Some servers give parallel calls one index, or none. A new id therefore starts a new call, and so does a name
 * that comes after whole arguments.
 */
function extend(calls: OpenCall[], entry: Fields): void {
  const part = { ...toCall(entry), index: number(entry.index) };
  const piece = text(part.args) ?? (part.args ? JSON.stringify(part.args) : "");
  const call = calls.findLast(
    ({ id, index }) => (!part.id || id === part.id) && (part.index === undefined || index === part.index),
  );
  const isNext = call && part.name && (piece || part.name !== call.name) && parseJson(call.args) !== undefined;
  if (!call || isNext) {
    calls.push({ ...part, args: piece });
    return;
  }
  if (part.name !== call.name) call.name += part.name;
  call.args += piece;
}
