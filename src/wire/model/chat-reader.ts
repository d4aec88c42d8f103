import { isObject } from "../../core/json.js";
import { errorText, number, object, objects, parseJson, text } from "./fields.js";
import type { AnswerReader, Body, ModelCall, Reading } from "./types.js";

interface Part extends ModelCall {
  id?: string;
  index?: number;
}

/** The calls of a message, or the pieces of calls in a delta, the legacy `function_call` included. */
export function callsOf(message: Body): Part[] {
  const legacy: Body[] = isObject(message.function_call) ? [{ index: -1, function: message.function_call }] : [];
  return [...objects(message.tool_calls), ...legacy].map((call) => {
    const named = object(call.function ?? call.custom);
    return {
      id: text(call.id) || undefined,
      index: number(call.index),
      name: text(named.name) ?? "",
      args: named.arguments ?? named.input,
    };
  });
}

type OpenCall = Part & { args: string };

export class ChatReader implements AnswerReader {
  readonly reading: Reading = { calls: [], complete: false };
  /** By the index of their choice. */
  private readonly open = new Map<unknown, OpenCall[]>();
  private readonly unfinished = new Set<unknown>();
  private sawChoice = false;

  whole(body: Body): void {
    this.note(body);
    const choices = objects(body.choices);
    for (const { message } of choices) for (const call of callsOf(object(message))) this.add(call);
    this.reading.complete = choices.length > 0 && choices.every(({ message }) => isObject(message));
  }

  event(data: Body | "[DONE]"): void {
    if (data === "[DONE]") {
      this.flush();
      this.reading.complete = this.sawChoice;
      return;
    }
    this.note(data);
    for (const { index = 0, delta, message, finish_reason } of objects(data.choices)) {
      this.sawChoice = true;
      const calls = this.open.get(index) ?? [];
      if (!this.open.has(index)) this.unfinished.add(index);
      this.open.set(index, calls);
      for (const part of callsOf(object(delta ?? message))) extend(calls, part);
      if (!finish_reason) continue;
      this.unfinished.delete(index);
      for (const call of calls.splice(0)) this.add(call);
    }
    this.reading.complete = this.sawChoice && !this.unfinished.size;
  }

  flush(): void {
    for (const calls of this.open.values()) for (const call of calls.splice(0)) this.add(call);
  }

  private add({ name, args }: ModelCall): void {
    this.reading.calls.push({ name, args });
  }

  private note(body: Body): void {
    const usage = object(body.usage);
    const sum = (number(usage.prompt_tokens) ?? 0) + (number(usage.completion_tokens) ?? 0);
    this.reading.model = text(body.model) || this.reading.model;
    this.reading.tokens = number(usage.total_tokens) ?? (sum || this.reading.tokens);
    if (body.error) this.reading.error = errorText(body.error);
  }
}

/**
 * Some servers give parallel calls one index, or none. A new id therefore starts a new call, and so does a name
 * that comes after whole arguments.
 */
function extend(calls: OpenCall[], part: Part): void {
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
