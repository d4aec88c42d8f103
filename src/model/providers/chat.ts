// OpenAI Chat Completions.
import { isObject } from "../../core/json.js";
import { type Fields, list, nonEmpty, object, objects, schema, text } from "../../text/fields.js";
import { ChatReader, chatCalls, chatResult } from "./chat-reader.js";
import {
  appended,
  customInput,
  customTool,
  offered,
  piecesOf,
  settings,
  strings,
  toMessage,
  toolChoice,
} from "./fields.js";
import type { Dialect, ScriptedAnswer } from "./types.js";

const NO_USAGE = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };

export const chat: Dialect = {
  read(body) {
    const format = object(body.response_format);
    const functions = objects(body.functions).map((tool) => ({ function: tool }) as Fields);
    return {
      ...settings(body),
      messages: list(body.messages).map((entry) =>
        toMessage(entry, chatCalls(object(entry)), chatResult(object(entry))),
      ),
      setup: strings([body.tools, body.functions, body.response_format]),
      tools: [...objects(body.tools), ...functions].map((tool) =>
        isObject(tool.function)
          ? offered(tool.function, tool.function.parameters)
          : isObject(tool.custom)
            ? customTool(tool.custom)
            : offered(tool, undefined, true),
      ),
      ...toolChoice(body.tool_choice ?? body.function_call),
      format: text(format.type)?.startsWith("json") ? schema(object(format.json_schema).schema) : undefined,
      references: [],
    };
  },

  inject(body, lines) {
    const messages = objects(body.messages);
    const system = messages.find(({ role }) => role === "system" || role === "developer");
    if (system) system.content = appended(system.content, lines);
    else body.messages = [{ role: "system", content: lines }, ...messages];
  },

  write(answer, body) {
    const { message, finish_reason } = choiceFor(answer, body);
    const choices = [{ index: 0, message, logprobs: null, finish_reason }];
    return { ...head(answer, body, "chat.completion"), choices, usage: NO_USAGE };
  },

  stream(answer, body) {
    const { message, finish_reason } = choiceFor(answer, body, { index: 0 });
    const chunk = head(answer, body, "chat.completion.chunk");
    const deltas = answer.isWhole ? [message] : deltasOf(answer, message);
    return [
      ...deltas.map((delta) => ({ ...chunk, choices: [{ index: 0, delta, logprobs: null, finish_reason: null }] })),
      { ...chunk, choices: [{ index: 0, delta: {}, logprobs: null, finish_reason }] },
      ...(object(body.stream_options).include_usage ? [{ ...chunk, choices: [], usage: NO_USAGE }] : []),
      "[DONE]",
    ];
  },

  reader: () => new ChatReader(),
};

/** The text of the last user message. Undefined if that message holds anything but text. */
export function lastUserText(messages: unknown): string | undefined {
  const content = objects(messages).findLast(({ role }) => role === "user")?.content;
  const texts = objects(content).map((part) => (part.type === "text" ? text(part.text) : undefined));
  return texts.includes(undefined) ? undefined : nonEmpty(text(content) ?? texts.join("\n"));
}

function head({ id }: ScriptedAnswer, body: Fields, kind: string): Fields {
  return { id: `chatcmpl-${id}`, object: kind, created: 1, model: text(body.model) ?? "scripted" };
}

function choiceFor({ id, text, call }: ScriptedAnswer, body: Fields, position?: Fields) {
  const base = { role: "assistant", content: call ? null : text, refusal: null };
  if (!call) return { message: base, finish_reason: "stop" };
  const named = { name: call.name, arguments: JSON.stringify(call.args) };
  if (!body.tools) return { message: { ...base, function_call: named }, finish_reason: "function_call" };
  const inner =
    call.form === "custom"
      ? { type: "custom", custom: { name: call.name, input: customInput(call.args) } }
      : { type: "function", function: named };
  return {
    message: { ...base, tool_calls: [{ ...position, id: `call_${id}`, ...inner }] },
    finish_reason: "tool_calls",
  };
}

/** The message with its text or arguments left empty, and then their pieces. */
function deltasOf({ text, call }: ScriptedAnswer, message: Fields): Fields[] {
  if (!call) return [{ ...message, content: "" }, ...piecesOf(text).map((content) => ({ content }))];
  const [entry] = objects(message.tool_calls);
  if (!entry?.function) return [message];
  return [
    { ...message, tool_calls: [{ ...entry, function: { name: call.name, arguments: "" } }] },
    ...piecesOf(JSON.stringify(call.args)).map((piece) => ({
      tool_calls: [{ index: 0, function: { arguments: piece } }],
    })),
  ];
}
