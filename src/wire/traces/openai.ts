import type { Mention } from "./mentions.js";
import { type Fields, fields, objects, word } from "./values.js";

/** Chat Completions has no mark for a failed call. These are the ones that loggers add. */
const failed = (item: Fields) =>
  Boolean(item.error || item.is_error) || item.status === "error" || item.status === "failed";

/** The tool use in a Chat Completions message. */
export function chatMentions(message: Fields): Mention[] {
  if (message.role === "tool" || message.role === "function") {
    if (!message.tool_call_id && objects(message.content ?? message.parts).some(isOtherFormatsPart)) return [];
    return [{ kind: "result", id: word(message.tool_call_id), tool: word(message.name), failed: failed(message) }];
  }
  const calls = message.function_call ? [{ function: message.function_call }] : [];
  return [...objects(message.tool_calls), ...calls].map((call: Fields) => {
    const body = fields(call.function ?? call.custom ?? call);
    return {
      kind: "request",
      id: word(call.id),
      tool: word(body.name),
      args: body.arguments ?? body.input ?? body.args,
    };
  });
}

const isOtherFormatsPart = (part: Fields) => word(part.type)?.startsWith("tool");

/** The tool use in an item of the Responses API. */
export function responsesMentions(item: Fields): Mention[] {
  const type = word(item.type) ?? "";
  const id = word(item.call_id) ?? word(item.approval_request_id) ?? word(item.id);
  const tool = word(item.name);
  const args = item.arguments ?? item.input ?? item.action;
  if (type === "mcp_approval_response") return [{ kind: "answer", approval: id, approved: item.approve === true }];
  if (type === "mcp_approval_request") {
    return [
      { kind: "request", id, tool, args },
      { kind: "question", id, approval: id },
    ];
  }
  if (type.endsWith("_call_output")) return [{ kind: "result", id, failed: failed(item) }];
  if (type === "function_call") return [{ kind: "request", id, tool, args }];
  if (!type.endsWith("_call")) return [];
  const call = { id, tool: tool ?? type.slice(0, -"_call".length), args };
  // Only a call that the app must answer has a `call_id`. The provider ran the others.
  return [item.call_id ? { kind: "request", ...call } : { kind: "result", ...call, failed: failed(item) }];
}
