// Anthropic Messages.

import { type Fields, list, object, objects, schema, text } from "../../text/fields.js";
import { AnthropicReader, anthropicMessages } from "./anthropic-reader.js";
import { anthropicTool, searchBlocks } from "./anthropic-tools.js";
import { appended, HOSTED_MCP, piecesOf, settings, strings } from "./fields.js";
import type { Dialect, ModelRequest, ScriptedAnswer } from "./types.js";

const NO_USAGE = { input_tokens: 0, output_tokens: 0 };

export const anthropic: Dialect = {
  read(body) {
    const format = object(object(body.output_config).format ?? body.output_format);
    const system = body.system ? [{ role: "system", content: body.system }] : [];
    return {
      ...settings(body),
      messages: [...system, ...list(body.messages)].flatMap(anthropicMessages),
      setup: strings([body.tools, format]),
      tools: objects(body.tools).map(anthropicTool),
      unlisted: objects(body.mcp_servers).length ? HOSTED_MCP : undefined,
      keepsTools: Boolean(body.thread) && !body.tools,
      choice: choiceOf(object(body.tool_choice)),
      format: format.schema ? schema(format.schema) : undefined,
      references: [object(body.thread).previous_message_id].flatMap((id) => text(id) ?? []),
      isStored: Boolean(body.thread),
    };
  },

  inject(body, lines) {
    body.system = appended(body.system, lines);
  },

  write: messageFor,

  stream(answer, body) {
    const message = messageFor(answer, body);
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...objects(message.content).flatMap((block, index) => eventsFor(block, index, body)),
      { type: "message_delta", delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: NO_USAGE },
      { type: "message_stop" },
    ];
  },

  reader: () => new AnthropicReader(),
};

function eventsFor(block: Fields, index: number, body: Fields): Fields[] {
  const around = (empty: Fields, deltas: Fields[]) => [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
  if (block.type === "text")
    return around(
      { text: "" },
      piecesOf(String(block.text)).map((text) => ({ type: "text_delta", text })),
    );
  if (!block.input) return around({}, []);
  // The provider holds a call's values back until they are whole, unless the tool asks for them early.
  const isEager = objects(body.tools).some((tool) => tool.name === block.name && tool.eager_input_streaming);
  const json = JSON.stringify(block.input);
  return around(
    { input: {} },
    (isEager ? piecesOf(json) : [json]).map((partial_json) => ({ type: "input_json_delta", partial_json })),
  );
}

function choiceOf({ type, name }: Fields): ModelRequest["choice"] {
  if (type === "tool") return { name: text(name) ?? "" };
  return type === "any" ? "required" : type === "none" ? "none" : "auto";
}

function blockFor({ id, text, call }: ScriptedAnswer): Fields {
  return call ? { type: "tool_use", id: `toolu_${id}`, name: call.name, input: call.args } : { type: "text", text };
}

function messageFor(answer: ScriptedAnswer, body: Fields): Fields {
  const { search } = answer;
  return {
    id: `msg_${answer.id}`,
    type: "message",
    role: "assistant",
    model: text(body.model) ?? "scripted",
    content: [...(search ? searchBlocks(answer.id, search.name, search.found.name) : []), blockFor(answer)],
    stop_reason: answer.call ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: NO_USAGE,
  };
}
