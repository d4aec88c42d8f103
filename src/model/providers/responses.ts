// OpenAI Responses.

import { type Fields, list, object, objects, schema, text } from "../../text/fields.js";
import { appended, offered, settings, strings, toolChoice } from "./fields.js";
import { itemToMessage, ResponsesReader } from "./responses-reader.js";
import type { Dialect, OfferedTool, ScriptedAnswer } from "./types.js";

const NO_USAGE = {
  input_tokens: 0,
  input_tokens_details: { cached_tokens: 0 },
  output_tokens: 0,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: 0,
};

export const responses: Dialect = {
  read(body) {
    const format = object(object(body.text).format);
    const thread = text(body.conversation) ?? text(object(body.conversation).id);
    // An item reference may leave its type out.
    const referred = objects(body.input).filter(({ type, role }) => type === "item_reference" || (!type && !role));
    return {
      ...settings(body),
      messages: list(text(body.input) ? { role: "user", content: body.input } : body.input).map(itemToMessage),
      setup: strings([body.instructions, body.tools, body.prompt, format]),
      instructions: text(body.instructions),
      tools: objects(body.tools).flatMap(toolsIn),
      choice: toolChoice(body.tool_choice),
      format: text(format.type)?.startsWith("json") ? schema(format.schema) : undefined,
      references: [body.previous_response_id, thread, ...referred.map(({ id }) => id)].flatMap((id) => text(id) ?? []),
      thread,
    };
  },

  inject(body, lines) {
    body.instructions = appended(body.instructions, lines);
  },

  write: responseFor,

  stream(answer, body) {
    const response = responseFor(answer, body);
    const item = itemFor(answer);
    const at = { item_id: item.id, output_index: 0 };
    const inPart = { ...at, content_index: 0 };
    const begun = { ...response, status: "in_progress", output: [], usage: null };
    const empty = answer.call ? { arguments: "" } : { content: [] };
    const middle: Fields[] = answer.call
      ? [
          { type: "response.function_call_arguments.delta", ...at, delta: item.arguments },
          { type: "response.function_call_arguments.done", ...at, name: item.name, arguments: item.arguments },
        ]
      : [
          { type: "response.content_part.added", ...inPart, part: partFor("") },
          { type: "response.output_text.delta", ...inPart, delta: answer.text, logprobs: [] },
          { type: "response.output_text.done", ...inPart, text: answer.text, logprobs: [] },
          { type: "response.content_part.done", ...inPart, part: partFor(answer.text) },
        ];
    return [
      { type: "response.created", response: begun },
      { type: "response.in_progress", response: begun },
      { type: "response.output_item.added", output_index: 0, item: { ...item, status: "in_progress", ...empty } },
      ...middle,
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response },
    ].map((data, sequence_number) => ({ ...data, sequence_number }));
  },

  reader: () => new ResponsesReader(),
};

function toolsIn(tool: Fields): OfferedTool[] {
  const toOffered = (one: Fields) => offered(one, one.parameters, one.type !== "function");
  if (tool.type !== "namespace") return [toOffered(tool)];
  return objects(tool.tools).map((member) => ({ ...toOffered(member), namespace: text(tool.name) }));
}

function partFor(text: string): Fields {
  return { type: "output_text", text, annotations: [], logprobs: [] };
}

function itemFor({ id, text, call }: ScriptedAnswer): Fields {
  const status = "completed";
  if (!call) return { id: `msg_${id}`, type: "message", status, role: "assistant", content: [partFor(text)] };
  const { name, namespace, args } = call;
  const named = { name, namespace, arguments: JSON.stringify(args) };
  return { id: `fc_${id}`, type: "function_call", status, call_id: `call_${id}`, ...named };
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
    output: [itemFor(answer)],
    parallel_tool_calls: body.parallel_tool_calls ?? true,
    previous_response_id: body.previous_response_id ?? null,
    text: body.text,
    tool_choice: body.tool_choice ?? "auto",
    tools: body.tools ?? [],
    usage: NO_USAGE,
  };
}
