import { isObject } from "../../core/json.js";
import { decoded, type Fields, fields, objects, word } from "./values.js";

/** What a span says of an agent's work. */
export type SpanContent =
  | { kind: "tool"; id?: string; tool?: string; args?: unknown }
  /** A `model` span is one request. An `agent` span sums up several. */
  | { kind: "model" | "agent"; input: Fields[]; output: Fields[] };

/** Reads a span's attributes, if they follow this convention. */
type Convention = (attributes: Fields, name: string) => SpanContent | undefined;

/** The AI SDK's own attributes, up to version 6. */
const aiSdk: Convention = (attributes, name) => {
  const operation = word(attributes["ai.operationId"]) ?? name;
  if (operation === "ai.toolCall" || "ai.toolCall.name" in attributes) {
    const args = attributes["ai.toolCall.args"] ?? attributes["ai.toolCall.input"];
    return { kind: "tool", id: word(attributes["ai.toolCall.id"]), tool: word(attributes["ai.toolCall.name"]), args };
  }
  if (!/^ai\.(generate|stream)(Text|Object)/.test(operation) && !("ai.response.toolCalls" in attributes))
    return undefined;
  const input = decoded(attributes["ai.prompt.messages"]) ?? fields(decoded(attributes["ai.prompt"])).messages;
  const content = objects(decoded(attributes["ai.response.toolCalls"])).map((call) => ({ ...call, type: "tool-call" }));
  const kind = operation.includes(".do") ? "model" : "agent";
  return { kind, input: objects(input), output: [{ role: "assistant", content }] };
};

/** OpenTelemetry's GenAI conventions, which AI SDK 7 follows. */
const genAi: Convention = (attributes, name) => {
  const [first, ...rest] = name.split(" ");
  const operation = word(attributes["gen_ai.operation.name"]) ?? first;
  if (operation === "execute_tool" || (!attributes["gen_ai.operation.name"] && "gen_ai.tool.name" in attributes)) {
    const tool = word(attributes["gen_ai.tool.name"]) ?? word(rest.join(" "));
    return {
      kind: "tool",
      id: word(attributes["gen_ai.tool.call.id"]),
      tool,
      args: attributes["gen_ai.tool.call.arguments"],
    };
  }
  const isModel = ["chat", "generate_content", "text_completion"].includes(operation ?? "");
  if (!isModel && operation !== "invoke_agent" && !("gen_ai.output.messages" in attributes)) return undefined;
  const messages = (side: string) => objects(decoded(attributes[`gen_ai.${side}.messages`]));
  return { kind: isModel ? "model" : "agent", input: messages("input"), output: messages("output") };
};

const openInference: Convention = (attributes, name) => {
  const kind = word(attributes["openinference.span.kind"])?.toUpperCase();
  if (kind === "TOOL") {
    const id = word(attributes["tool_call.id"]) ?? word(attributes["tool.id"]);
    return { kind: "tool", id, tool: word(attributes["tool.name"]) ?? word(name), args: attributes["input.value"] };
  }
  if (kind !== "LLM" && kind !== "AGENT") return undefined;
  const [input, output] = [unflattened(attributes, "input"), unflattened(attributes, "output")];
  return { kind: kind === "LLM" ? "model" : "agent", input, output };
};

const FLAT_KEY =
  /^llm\.(input|output)_messages\.(\d+)\.message\.(?:(role|tool_call_id)|tool_calls\.(\d+)\.tool_call\.(?:function\.)?(id|name|arguments))$/;

/** OpenInference spreads each message over many attributes. This gives them back as Chat Completions messages. */
function unflattened(attributes: Fields, side: string): Fields[] {
  const messages: Record<string, { own: Fields; calls: Record<string, Fields> }> = {};
  for (const [key, value] of Object.entries(attributes)) {
    const [, keySide, index = "", field, callIndex = "", callField = ""] = FLAT_KEY.exec(key) ?? [];
    if (keySide !== side || value === undefined) continue;
    messages[index] ??= { own: { role: "assistant" }, calls: {} };
    const { own, calls } = messages[index];
    if (field) own[field] = value;
    else calls[callIndex] = { ...calls[callIndex], [callField]: value };
  }
  return Object.values(messages).map(({ own, calls }) => ({ ...own, tool_calls: Object.values(calls) }));
}

const CONVENTIONS = [aiSdk, genAi, openInference];

/** A span may follow several conventions at once, each with a part of what it says. */
export function spanContent(attributes: Fields, name: string): SpanContent | undefined {
  const readings = CONVENTIONS.flatMap((read) => read(attributes, name) ?? []);
  const tools = readings.filter((reading) => reading.kind === "tool");
  if (tools.length) return tools.find((reading) => isObject(decoded(reading.args))) ?? tools[0];
  return (
    readings.find((reading) => reading.kind !== "tool" && reading.input.length + reading.output.length) ?? readings[0]
  );
}
