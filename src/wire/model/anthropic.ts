// Anthropic Messages.
import { AnthropicReader, isCall } from "./anthropic-reader.js";
import { appended, object, objects, offered, schema, settings, strings, text } from "./fields.js";
import type { Body, Dialect, ModelRequest, ScriptedAnswer } from "./types.js";

const NO_USAGE = { input_tokens: 0, output_tokens: 0 };

export const anthropic: Dialect = {
  provider: "anthropic",

  read(body) {
    const format = object(object(body.output_config).format ?? body.output_format);
    const blocks = objects(body.messages).flatMap(({ content }) => objects(content));
    return {
      ...settings(body),
      conversation: strings(body.messages),
      setup: strings([body.system, body.tools, format]),
      tools: objects(body.tools).map((tool) => offered(tool, tool.input_schema, !tool.input_schema)),
      called: blocks.filter(isCall).flatMap(({ name }) => text(name) ?? []),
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
    ].map((data) => ({ event: data.type, data }));
  },

  reader: () => new AnthropicReader(),
};

function choiceOf({ type, name }: Body): ModelRequest["choice"] {
  if (type === "tool") return { name: text(name) ?? "" };
  return type === "any" ? "required" : type === "none" ? "none" : "auto";
}

function blockFor({ id, text, call }: ScriptedAnswer): Body {
  return call ? { type: "tool_use", id: `toolu_${id}`, name: call.name, input: call.args } : { type: "text", text };
}

function messageFor(answer: ScriptedAnswer, body: Body): Body {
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
