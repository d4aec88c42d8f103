// Anthropic Messages.

import { type Fields, list, object, objects, schema, text } from "../../text/fields.js";
import { AnthropicReader, anthropicCall, anthropicResult } from "./anthropic-reader.js";
import { appended, offered, settings, strings, toMessage } from "./fields.js";
import type { Dialect, Message, ModelRequest, ScriptedAnswer } from "./types.js";

const NO_USAGE = { input_tokens: 0, output_tokens: 0 };

export const anthropic: Dialect = {
  read(body) {
    const format = object(object(body.output_config).format ?? body.output_format);
    const system = body.system ? [{ role: "system", content: body.system }] : [];
    return {
      ...settings(body),
      messages: [...system, ...list(body.messages)].flatMap(messagesIn),
      setup: strings([body.tools, format]),
      tools: objects(body.tools).map((tool) => offered(tool, tool.input_schema, !tool.input_schema)),
      choice: choiceOf(object(body.tool_choice)),
      format: format.schema ? schema(format.schema) : undefined,
      references: [],
    };
  },

  inject(body, lines) {
    body.system = appended(body.system, lines);
  },

  write: messageFor,

  stream(answer, body) {
    const message = messageFor(answer, body);
    const { call } = answer;
    const delta = call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.args) }
      : { type: "text_delta", text: answer.text };
    const empty = blockFor({ ...answer, text: "", call: call && { ...call, args: {} } });
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      { type: "content_block_start", index: 0, content_block: empty },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: NO_USAGE },
      { type: "message_stop" },
    ];
  },

  reader: () => new AnthropicReader(),
};

/** Tool results are blocks among others here, so a message that holds any is split into one message for each block. */
function messagesIn(entry: unknown): Message[] {
  const { content, ...rest } = object(entry);
  const callsIn = (blocks: unknown) => objects(blocks).flatMap((block) => anthropicCall(block) ?? []);
  if (!objects(content).some(anthropicResult)) return [toMessage(entry, callsIn(content))];
  return list(content).map((block) =>
    toMessage({ ...rest, content: block }, callsIn([block]), anthropicResult(object(block))),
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
  return {
    id: `msg_${answer.id}`,
    type: "message",
    role: "assistant",
    model: text(body.model) ?? "scripted",
    content: [blockFor(answer)],
    stop_reason: answer.call ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: NO_USAGE,
  };
}
