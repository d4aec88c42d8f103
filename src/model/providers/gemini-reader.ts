import { own } from "../../core/json.js";
import { type Fields, list, nonEmpty, number, object, objects, text } from "../../text/fields.js";
import { errorText } from "./fields.js";
import { camel } from "./gemini-fields.js";
import type { AnswerReader, ModelCall, ParsedAnswer, ToolResult } from "./types.js";

/** Any other reason but `STOP` means that the answer is not whole. */
const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|MODEL_ARMOR/;
const STOP = ["STOP", 1];
const STEP = /[^$.[\]'"]+/g;

/** A call of a function, or of a tool that the provider runs. */
export function geminiCall(part: Fields): ModelCall | undefined {
  const { functionCall, executableCode, toolCall } = camel(part);
  if (executableCode) return { name: "code_execution", args: executableCode, ran: true };
  if (!functionCall && !toolCall) return undefined;
  const { id, name, toolType, args } = camel(functionCall ?? toolCall);
  return { id: nonEmpty(id), name: text(name) ?? text(toolType)?.toLowerCase() ?? "", args: args ?? {} };
}

export function geminiResult(part: Fields): ToolResult | undefined {
  const { functionResponse } = camel(part);
  if (!functionResponse) return undefined;
  const { id, name, response } = object(functionResponse);
  // A result must be an object, so apps wrap a text in one.
  const { output, result, content, error } = object(response);
  const said = text(output ?? result ?? content ?? error) ?? JSON.stringify(response ?? null);
  return { id: nonEmpty(id), name: nonEmpty(name), failed: Boolean(error), content: said };
}

/** A streamed event has the shape of a whole answer. */
export class GeminiReader implements AnswerReader {
  readonly answer: ParsedAnswer = { calls: [], text: "", complete: false };
  /** By candidate, a call whose arguments Vertex streams in pieces. */
  private readonly open = new Map<unknown, ModelCall>();
  private readonly finished = new Map<unknown, boolean>();
  private readonly grounded = new Set<string>();

  whole(body: Fields): void {
    this.event(body);
    this.answer.complete ||= objects(body.candidates).some(({ content }) => content);
  }

  event(data: Fields): void {
    const { answer } = this;
    for (const candidate of objects(data.candidates)) {
      const { index = 0, content, finishReason } = candidate;
      for (const part of objects(object(content).parts)) this.readPart(part, index);
      this.readGrounding(candidate);
      this.finished.set(index, Boolean(finishReason || this.finished.get(index)));
      if (finishReason && !STOP.some((reason) => reason === finishReason))
        answer.ended ??= FILTERED.test(text(finishReason) ?? "") ? "filtered" : "cut";
    }
    if (object(data.promptFeedback).blockReason) {
      answer.ended = "filtered";
      this.finished.set(0, true);
    }
    answer.complete = this.finished.size > 0 && [...this.finished.values()].every(Boolean);
    answer.model = text(data.modelVersion) ?? answer.model;
    answer.tokens = number(object(data.usageMetadata).totalTokenCount) ?? answer.tokens;
    if (data.error) answer.error = errorText(data.error);
  }

  flush(): void {
    this.answer.calls.push(...this.open.values());
    this.open.clear();
  }

  private readPart(part: Fields, index: unknown): void {
    if (!part.thought) this.answer.text += text(part.text) ?? "";
    const piece = geminiCall(part);
    if (!piece) return;
    const begun = this.open.get(index);
    if (begun && piece.name) this.answer.calls.push(begun);
    const call = begun && !piece.name ? begun : piece;
    const { partialArgs, willContinue } = object(part.functionCall);
    for (const partial of objects(partialArgs)) extend(object(call.args), partial);
    this.open.delete(index);
    if (willContinue) this.open.set(index, call);
    else this.answer.calls.push(call);
  }

  /** The provider's searches and fetches are told of only here, and a stream may repeat them. */
  private readGrounding({ groundingMetadata, urlContextMetadata }: Fields): void {
    const calls = [
      ...list(object(groundingMetadata).webSearchQueries).map((query) => ({ name: "google_search", args: { query } })),
      ...objects(object(urlContextMetadata).urlMetadata).map(({ retrievedUrl }) => ({
        name: "url_context",
        args: { url: retrievedUrl },
      })),
    ];
    for (const call of calls) {
      if (!this.grounded.has(JSON.stringify(call))) this.answer.calls.push({ ...call, ran: true });
      this.grounded.add(JSON.stringify(call));
    }
  }
}

/** Adds a piece of one argument, whose place is a JSON path such as `$.to[0]`. */
function extend(args: Fields, { jsonPath, stringValue, numberValue, boolValue }: Fields): void {
  const steps = (text(jsonPath)?.match(STEP) ?? []).filter((step) => step !== "__proto__");
  let holder = args;
  for (const [i, step] of steps.entries()) {
    const known = own(holder, step);
    const next = steps[i + 1];
    if (next === undefined)
      holder[step] =
        text(stringValue) === undefined ? (numberValue ?? boolValue ?? null) : (text(known) ?? "") + stringValue;
    else {
      if (typeof known !== "object" || !known) holder[step] = /^\d{1,4}$/.test(next) ? [] : {};
      holder = holder[step] as Fields;
    }
  }
}
