import { isObject } from "../../../core/json.js";
import { anthropicCall, anthropicResult } from "../../../model/providers/anthropic-reader.js";
import { chatCalls, chatResult } from "../../../model/providers/chat-reader.js";
import { isMarkedFailed } from "../../../model/providers/fields.js";
import { callIdOf, responsesCall, responsesResult } from "../../../model/providers/responses-reader.js";
import type { ModelCall } from "../../../model/providers/types.js";
import { decoded, type Fields, nonEmpty, object, objects } from "../../../text/fields.js";
import type { Mention } from "./mentions.js";
import { unreadCall, unreadEntries } from "./unread.js";

const TOOL_USE = /tool|function/i;
const READ_KEYS = new Set(["tool_calls", "tool_call_id", "function_call", "tools", "tool_choice"]);

/** What a message or a Responses item says, in whichever known format. */
export function mentionsOf(message: Fields): Mention[] {
  const role = nonEmpty(message.role);
  if (!role) {
    const uses = responsesMentions(message);
    return uses.length ? uses : unreadCall(message);
  }
  const body = message.content ?? message.parts;
  const parts = objects(body);
  const text = nonEmpty(body) ?? parts.map((part) => nonEmpty(part.text) ?? nonEmpty(part.content) ?? "").join("");
  const uses = [
    ...parts.flatMap(partMentions),
    ...chatMentions(message, parts),
    ...unreadEntries([message.function_call], "function_call"),
    ...unreadEntries(message.tool_calls, "tool_calls"),
  ];
  const other = role === "assistant" && Object.keys(message).find((key) => holdsUnreadUse(message, key));
  if (other) uses.push({ kind: "unread", what: other });
  if (role === "assistant" && !uses.length) uses.push(...unreadCall(message));
  const isResult = uses.some((use) => use.kind === "result");
  return isResult || (!text && uses.length) ? uses : [{ kind: "text", role, text }, ...uses];
}

function chatMentions(message: Fields, parts: Fields[]): Mention[] {
  const result = chatResult(message);
  if (!result) return chatCalls(message).map((call) => ({ kind: "request", ...call }));
  // The AI SDK has the role "tool" too, but keeps its results in the parts.
  const isInParts = !message.tool_call_id && parts.some(({ type }) => nonEmpty(type)?.startsWith("tool"));
  return isInParts ? [] : [{ kind: "result", ...result }];
}

function responsesMentions(item: Fields): Mention[] {
  const id = callIdOf(item);
  if (item.type === "mcp_approval_response")
    return [{ kind: "approval", approval: id, approved: item.approve === true }];
  const result = responsesResult(item);
  if (result) return [{ kind: "result", ...result }];
  const call = responsesCall(item);
  if (!call) return [];
  const request = { kind: "request", id, name: call.name, args: argumentsOf(call, item) } as const;
  if (item.type === "mcp_approval_request") return [request, { kind: "approval-request", id, approval: id }];
  // Only a call that the app must answer has a `call_id`. The provider ran the others.
  const isForApp = item.call_id || item.type === "function_call";
  return [isForApp ? request : { ...request, kind: "result", failed: isMarkedFailed(item) }];
}

/** A rule may name a built-in tool's argument as the tap does, `action.commands`, or by the field alone, `commands`. */
function argumentsOf({ args }: ModelCall, item: Fields): unknown {
  const inner = item.arguments ?? item.input ?? item.action;
  if (item.name || !isObject(args)) return args ?? inner;
  return Object.keys(args).length ? { ...object(decoded(inner)), ...args } : undefined;
}

function holdsUnreadUse(message: Fields, key: string): boolean {
  const value = message[key];
  if (key === "tool_calls") return Boolean(value) && !Array.isArray(value);
  return TOOL_USE.test(key) && !READ_KEYS.has(key) && Object.keys(value ?? {}).length > 0;
}

function partMentions(part: Fields): Mention[] {
  const type = nonEmpty(part.type) ?? "";
  const mention = anthropicPart(part) ?? aiSdkPart(part, type) ?? genAiPart(part, type);
  if (mention) return [mention];
  const what = [type, ...Object.keys(part)].find((name) => TOOL_USE.test(name));
  return what ? [{ kind: "unread", what }] : [];
}

function anthropicPart(part: Fields): Mention | undefined {
  const [call, result] = [anthropicCall(part), anthropicResult(part)];
  return call ? { kind: "request", ...call } : result && { kind: "result", ...result };
}

function aiSdkPart(part: Fields, type: string): Mention | undefined {
  const [id, name, approval] = [nonEmpty(part.toolCallId), nonEmpty(part.toolName), nonEmpty(part.approvalId)];
  if (type === "tool-call") return { kind: "request", id, name, args: part.input ?? part.args };
  if (type === "tool-approval-request") return { kind: "approval-request", id, approval };
  if (type === "tool-approval-response") return { kind: "approval", approval, approved: part.approved === true };
  if (type !== "tool-result") return undefined;
  const failed = part.isError === true || /^(error-|execution-denied)/.test(nonEmpty(object(part.output).type) ?? "");
  return { kind: "result", id, name, failed };
}

/** OpenTelemetry's GenAI conventions. The approval parts and `denied` are what the AI SDK adds to them. */
function genAiPart(part: Fields, type: string): Mention | undefined {
  const [id, approval] = [nonEmpty(part.id), nonEmpty(part.approval_id)];
  if (type.endsWith("tool_call")) return { kind: "request", id, name: nonEmpty(part.name), args: part.arguments };
  if (type.endsWith("tool_call_response")) return { kind: "result", id, failed: object(part.response).denied === true };
  if (type === "tool_approval_request") return { kind: "approval-request", id: nonEmpty(part.tool_call_id), approval };
  if (type === "tool_approval_response") return { kind: "approval", approval, approved: part.approved === true };
  return undefined;
}
