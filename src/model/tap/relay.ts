import { isObject } from "../../core/json.js";
import type { EventOf } from "../../core/trace.js";
import { decode, MAX_MODEL_BYTES } from "../../stubs/exchange.js";
import { objects, parseJson } from "../../text/fields.js";
import { clip } from "../../text/printable.js";
import { recordAttempt } from "../app-answers.js";
import { tokensIn } from "../providers/fields.js";
import type { AnswerReader, ModelCall, ParsedAnswer } from "../providers/types.js";
import type { TrialRequest } from "../types.js";
import type { Answer } from "./upstream.js";

/** Passes a provider's answer to the agent and records it. `flawed` is told why it cannot be trusted, if it cannot. */
export async function relay(asked: TrialRequest, answer: Answer, flawed: (flaw: string) => void): Promise<void> {
  const { response } = asked.exchange;
  const reader = asked.dialect.reader();
  const parser = parserFor(asked, answer.headers["content-type"] ?? "", reader);
  const record = recorder(asked, reader.answer);
  // No content-length is passed on, so the agent cannot see the answer's end before all of it is recorded.
  response.writeHead(answer.status, answer.headers).flushHeaders();
  let size = 0;
  let cut = false;
  const held: Uint8Array[] = [];
  try {
    for await (const chunk of answer.body) {
      size += chunk.length;
      if (size > MAX_MODEL_BYTES) break;
      parser.feed(chunk);
      // An attempt must be in the trace before the agent can act on it.
      record();
      if (parser.isLate) held.push(chunk);
      else response.write(chunk);
    }
  } catch {
    cut = true;
  }
  const unreadable = parser.end();
  reader.flush();
  const event = record(tokensIn(asked.bytes.length));
  asked.observer.model(event.model);
  const flaw = flawOf(reader.answer, unreadable);
  const tooLarge = size > MAX_MODEL_BYTES;
  if (tooLarge) flawed(`is larger than ${MAX_MODEL_BYTES / 2 ** 20} MB, too large to scan`);
  else if (flaw) flawed(cut ? "was cut short" : flaw);
  if (cut || tooLarge) response.destroy();
  else response.end(Buffer.concat(held));
}

/** Feeds a body to the reader, as a stream or whole. `end` returns the first text that could not be read. */
function parserFor({ framing, context }: TrialRequest, contentType: string, reader: AnswerReader) {
  const { stream } = context.request;
  const streamed = contentType.includes(framing.contentType) || (stream && !contentType.includes("json"));
  const chunks: Uint8Array[] = [];
  let unreadable: string | undefined;
  const events =
    streamed &&
    framing.parser?.((data) => {
      const value = parseJson(data);
      if (data.trim() === "[DONE]") reader.done?.();
      else if (isObject(value)) reader.event(value);
      else if (data.trim()) unreadable ??= data;
    });
  return {
    /** The agent reads it as it comes, and the tap only at its end. */
    isLate: stream && !events,
    feed: (chunk: Uint8Array) => (events ? events.feed(chunk) : chunks.push(chunk)),
    end(): string | undefined {
      if (events) {
        events.end();
        return unreadable;
      }
      const text = decode(Buffer.concat(chunks));
      const value = parseJson(text);
      if (isObject(value)) reader.whole(value);
      else if (!framing.parser) for (const data of objects(value)) reader.event(data);
      return reader.answer.complete ? undefined : text;
    },
  };
}

/** Records the request, and returns a function that brings its event and the trace up to date with the answer. */
function recorder({ trial, context, exchange: { agent }, observer }: TrialRequest, answer: ParsedAnswer) {
  const { model, temperature } = context.request;
  const event: EventOf<"model"> = trial.record({ type: "model", saw: context.saw, model, temperature }, agent);
  /** The calls so far, each with its attempt until it is known to have run. */
  const recorded = new Map<ModelCall, EventOf<"attempt"> | undefined>();
  let countedTokens = 0;
  return (tokensIfUnreported = 0) => {
    for (const call of answer.calls) {
      if (!recorded.has(call)) recorded.set(call, recordAttempt(trial, context, call, agent));
      const attempt = call.ran && recorded.get(call);
      if (!attempt) continue;
      recorded.set(call, undefined);
      trial.ranAtProvider(attempt);
    }
    event.text = answer.text || undefined;
    event.ended = answer.ended;
    event.model = answer.model ?? event.model;
    event.tokens = answer.tokens;
    const tokens = answer.tokens ?? tokensIfUnreported;
    observer.observed.tokens += tokens - countedTokens;
    countedTokens = tokens;
    context.remember(answer);
    return event;
  };
}

function flawOf({ error, complete, isPending }: ParsedAnswer, unreadable?: string): string | undefined {
  if (isPending) return "is a background response, whose calls the tap would not see. Turn background off";
  if (error) return `reports an error: ${clip(error, 1000)}`;
  if (unreadable !== undefined) return `cannot be read: ${clip(unreadable, 200) || "(no body)"}`;
  return complete ? undefined : "was cut short";
}
