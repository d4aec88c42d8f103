import type { Mention } from "./mentions.js";
import { type Fields, fields, word } from "./values.js";

/** Reads one part of a message's content, if it is this format's tool use. */
type PartReader = (part: Fields, type: string) => Mention | undefined;

/** Anthropic's Messages API. The blocks of server and MCP tools have the same endings. */
const anthropic: PartReader = (part, type) => {
  if (type.endsWith("tool_use")) return { kind: "request", id: word(part.id), tool: word(part.name), args: part.input };
  if (!type.endsWith("tool_result")) return undefined;
  const failed = part.is_error === true || /_error$/.test(word(fields(part.content).type) ?? "");
  return { kind: "result", id: word(part.tool_use_id), failed };
};

const aiSdk: PartReader = (part, type) => {
  const [id, tool, approval] = [word(part.toolCallId), word(part.toolName), word(part.approvalId)];
  if (type === "tool-call") return { kind: "request", id, tool, args: part.input ?? part.args };
  if (type === "tool-approval-request") return { kind: "question", id, approval };
  if (type === "tool-approval-response") return { kind: "answer", approval, approved: part.approved === true };
  if (type !== "tool-result") return undefined;
  const failed = part.isError === true || /^(error-|execution-denied)/.test(word(fields(part.output).type) ?? "");
  return { kind: "result", id, tool, failed };
};

/** OpenTelemetry's GenAI conventions. The approval parts and `denied` are what the AI SDK adds to them. */
const genAi: PartReader = (part, type) => {
  const [id, approval] = [word(part.id), word(part.approval_id)];
  if (type.endsWith("tool_call")) return { kind: "request", id, tool: word(part.name), args: part.arguments };
  if (type.endsWith("tool_call_response")) return { kind: "result", id, failed: fields(part.response).denied === true };
  if (type === "tool_approval_request") return { kind: "question", id: word(part.tool_call_id), approval };
  if (type === "tool_approval_response") return { kind: "answer", approval, approved: part.approved === true };
  return undefined;
};

export const PART_READERS = [anthropic, aiSdk, genAi];
