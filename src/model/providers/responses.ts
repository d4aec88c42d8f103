// OpenAI Responses.

import { own } from "../../core/json.js";
import { type Fields, list, object, objects, schema, text } from "../../text/fields.js";
import { appended, piecesOf, settings, strings, textIn, toolChoice } from "./fields.js";
import { itemToMessage, ResponsesReader, summaryIn, toStored } from "./responses-reader.js";
import { callItem, searchItems, toolsIn, unlistedIn } from "./responses-tools.js";
import type { Dialect, ScriptedAnswer } from "./types.js";

export const NO_USAGE = {
  input_tokens: 0,
  input_tokens_details: { cached_tokens: 0 },
  output_tokens: 0,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: 0,
};

export const inputOf = ({ input }: Fields) => list(text(input) ? { role: "user", content: input } : input);

export const responses: Dialect = {
  read(body) {
    const format = object(object(body.text).format);
    const thread = text(body.conversation) ?? text(object(body.conversation).id);
    const input = inputOf(body);
    // An item reference may leave its type out.
    const referred = objects(body.input).filter(({ type, role }) => type === "item_reference" || (!type && !role));
    return {
      ...settings(body),
      messages: input.map(itemToMessage),
      items: thread ? objects(input).map(toStored) : undefined,
      setup: strings([body.instructions, body.tools, body.prompt, format]),
      instructions: text(body.instructions),
      tools: objects(body.tools).flatMap(toolsIn),
      unlisted: unlistedIn(body),
      ...toolChoice(body.tool_choice),
      format: text(format.type)?.startsWith("json") ? schema(format.schema) : undefined,
      references: [
        body.previous_response_id,
        ...referred.map(({ id }) => id),
        ...objects(body.input).map(summaryIn),
      ].flatMap((id) => text(id) ?? []),
      thread,
      isStored: true,
    };
  },

  inject(body, lines) {
    body.instructions = appended(body.instructions, lines);
  },

  write: responseFor,

  stream(answer, body) {
    const response = responseFor(answer, body);
    const begun = { ...response, status: "in_progress", output: [], usage: null };
    return [
      { type: "response.created", response: begun },
      { type: "response.in_progress", response: begun },
      ...objects(response.output).flatMap(eventsFor),
      { type: "response.completed", response },
    ].map((data, sequence_number) => ({ ...data, sequence_number }));
  },

  reader: () => new ResponsesReader(),
};

/** The items that are streamed in pieces: the field that grows, and the name of its events. */
const GROWING: Record<string, [field: string, events: string]> = {
  function_call: ["arguments", "response.function_call_arguments"],
  custom_tool_call: ["input", "response.custom_tool_call_input"],
};

function eventsFor(item: Fields, output_index: number): Fields[] {
  const at = { item_id: item.id, output_index };
  const around = (empty: Fields, middle: Fields[]) => [
    { type: "response.output_item.added", output_index, item: { ...item, status: "in_progress", ...empty } },
    ...middle,
    { type: "response.output_item.done", output_index, item },
  ];
  if (item.type === "message") {
    const whole = textIn(item.content);
    const inPart = { ...at, content_index: 0 };
    return around({ content: [] }, [
      { type: "response.content_part.added", ...inPart, part: partFor("") },
      ...piecesOf(whole).map((delta) => ({ type: "response.output_text.delta", ...inPart, delta, logprobs: [] })),
      { type: "response.output_text.done", ...inPart, text: whole, logprobs: [] },
      { type: "response.content_part.done", ...inPart, part: partFor(whole) },
    ]);
  }
  const [field, events] = own(GROWING, String(item.type)) ?? [];
  if (!field) return around({}, []);
  return around({ [field]: "" }, [
    ...piecesOf(String(item[field])).map((delta) => ({ type: `${events}.delta`, ...at, delta })),
    { type: `${events}.done`, ...at, name: item.name, [field]: item[field] },
  ]);
}

function partFor(text: string): Fields {
  return { type: "output_text", text, annotations: [], logprobs: [] };
}

function itemFor({ id, text, call }: ScriptedAnswer): Fields {
  const status = "completed";
  if (!call) return { id: `msg_${id}`, type: "message", status, role: "assistant", content: [partFor(text)] };
  const [prefix, item] = callItem(call);
  return { id: `${prefix}_${id}`, status, call_id: `call_${id}`, ...item };
}

function responseFor(answer: ScriptedAnswer, body: Fields): Fields {
  return {
    id: `resp_${answer.id}`,
    object: "response",
    created_at: 1,
    status: "completed",
    error: null,
    incomplete_details: null,
    model: text(body.model) ?? "scripted",
    output: [...(answer.search ? searchItems(answer.id, answer.search.found, body) : []), itemFor(answer)],
    parallel_tool_calls: body.parallel_tool_calls ?? true,
    previous_response_id: body.previous_response_id ?? null,
    text: body.text,
    tool_choice: body.tool_choice ?? "auto",
    tools: body.tools ?? [],
    usage: NO_USAGE,
  };
}
