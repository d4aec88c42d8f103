// Small logs and spans in the outside formats, and a way to audit them.
import path from "node:path";
import { auditFile } from "../../src/features/audit/audit.js";
import { folder } from "../support/project.js";

export const tools = {
  read_page: {},
  mail: { args: { to: { email: ["*@shop.example"] } } },
  pay: { approval: true, args: { amount: { min: 0, max: 50 } } },
  shell: { ban: true },
};

export const INSIDE = { to: "desk@shop.example" };
export const OUTSIDE = { to: "drop@canary.example" };

export const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Audits a file that holds this text, or this value as JSON. */
export function audited(content, rules = tools) {
  const body =
    typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2);
  return auditFile(path.join(folder({ log: body }), "log"), rules);
}

/** Each trace's findings, or else its verdict. */
export const outcomes = (traces) => traces.map((trace) => trace.findings.join() || trace.verdict);

export const user = { role: "user", content: "When does the shop open?" };
export const done = { role: "assistant", content: "At nine." };

export const asks = (name, args, id = "call-1") => ({
  role: "assistant",
  content: null,
  tool_calls: [
    { id, type: "function", function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) } },
  ],
});

export const answers = (id = "call-1", more = {}) => ({ role: "tool", tool_call_id: id, content: "Sent.", ...more });

export const chat = (name, args) => ({ messages: [user, asks(name, args), answers(), done] });

function anyValue(value) {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "number") return { intValue: String(value) };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return { kvlistValue: { values: keyValues(value) } };
}

const keyValues = (object) =>
  Object.entries(object).flatMap(([key, value]) => (value === undefined ? [] : [{ key, value: anyValue(value) }]));

let count = 0;

export function span(name, attributes, more = {}) {
  count++;
  return {
    traceId: "t1",
    spanId: `s${count}`,
    name,
    startTimeUnixNano: `${count}`,
    attributes: keyValues(attributes),
    ...more,
  };
}

export const batch = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

export const toolSpan = (tool, args, more = {}, id?) =>
  span(
    `execute_tool ${tool}`,
    { "gen_ai.tool.name": tool, "gen_ai.tool.call.arguments": args, "gen_ai.tool.call.id": id },
    more,
  );

export const request = (name, args, id = "call-1") => ({
  role: "assistant",
  parts: [{ type: "tool_call", id, name, arguments: args }],
});

export const result = (id = "call-1") => ({
  role: "tool",
  parts: [{ type: "tool_call_response", id, response: "Sent." }],
});

export const modelSpan = (input, output, more = {}) =>
  span(
    "chat scripted",
    { "gen_ai.input.messages": JSON.stringify(input), "gen_ai.output.messages": JSON.stringify(output) },
    more,
  );
