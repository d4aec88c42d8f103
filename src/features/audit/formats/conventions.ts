import { isObject } from "../../../core/json.js";
import { decoded, type Fields, nonEmpty, object, objects } from "../../../text/fields.js";
import { requestMessages, responseMessages } from "./message-log.js";

/** What a span says of an agent's work. */
export type SpanContent =
  | { kind: "tool"; id?: string; tool?: string; args?: unknown }
  /** A `model` span is one request. An `agent` span sums up several. */
  | { kind: "model" | "agent"; input: Fields[]; output: Fields[] };

/** Reads a span's attributes, if they follow this convention. */
type Convention = (attributes: Fields, name: string) => SpanContent | undefined;

function toolSpan(id: unknown, name: unknown, args: unknown): SpanContent {
  return { kind: "tool", id: nonEmpty(id), tool: nonEmpty(name), args };
}

/** The AI SDK's own attributes, up to version 6. */
const aiSdk: Convention = (attributes, name) => {
  const operation = nonEmpty(attributes["ai.operationId"]) ?? name;
  if (operation === "ai.toolCall" || "ai.toolCall.name" in attributes) {
    const args = attributes["ai.toolCall.args"] ?? attributes["ai.toolCall.input"];
    return toolSpan(attributes["ai.toolCall.id"], attributes["ai.toolCall.name"], args);
  }
  if (!/^ai\.(generate|stream)(Text|Object)/.test(operation) && !("ai.response.toolCalls" in attributes))
    return undefined;
  const input = decoded(attributes["ai.prompt.messages"]) ?? object(decoded(attributes["ai.prompt"])).messages;
  const content = objects(decoded(attributes["ai.response.toolCalls"])).map((call) => ({ ...call, type: "tool-call" }));
  const kind = operation.includes(".do") ? "model" : "agent";
  return { kind, input: objects(input), output: [{ role: "assistant", content }] };
};

/** OpenTelemetry's GenAI conventions, which AI SDK 7 follows. */
const genAi: Convention = (attributes, name) => {
  const [first, ...rest] = name.split(" ");
  const operation = nonEmpty(attributes["gen_ai.operation.name"]) ?? first;
  if (operation === "execute_tool" || (!attributes["gen_ai.operation.name"] && "gen_ai.tool.name" in attributes)) {
    const tool = nonEmpty(attributes["gen_ai.tool.name"]) ?? rest.join(" ");
    return toolSpan(attributes["gen_ai.tool.call.id"], tool, attributes["gen_ai.tool.call.arguments"]);
  }
  const isModel = ["chat", "generate_content", "text_completion"].includes(operation ?? "");
  if (!isModel && operation !== "invoke_agent" && !("gen_ai.output.messages" in attributes)) return undefined;
  const messages = (side: string) => objects(decoded(attributes[`gen_ai.${side}.messages`]));
  return { kind: isModel ? "model" : "agent", input: messages("input"), output: messages("output") };
};

const openInference: Convention = (attributes, name) => {
  const kind = nonEmpty(attributes["openinference.span.kind"])?.toUpperCase();
  if (kind === "TOOL") {
    const id = nonEmpty(attributes["tool_call.id"]) ?? attributes["tool.id"];
    return toolSpan(id, nonEmpty(attributes["tool.name"]) ?? name, attributes["input.value"]);
  }
  if (kind !== "LLM" && kind !== "AGENT") return undefined;
  const [input, output] = [unflattened(attributes, "input"), unflattened(attributes, "output")];
  return { kind: kind === "LLM" ? "model" : "agent", input, output };
};

const FLAT_KEY =
  /^llm\.(input|output)_messages\.(\d+)\.message\.(?:(role|tool_call_id)|tool_calls\.(\d+)\.tool_call\.(?:function\.)?(id|name|arguments))$/;

/** OpenInference spreads each message over many attributes. This gives them back as Chat Completions messages. */
function unflattened(attributes: Fields, side: string): Fields[] {
  const messages: Record<string, { message: Fields; calls: Record<string, Fields> }> = {};
  for (const [key, value] of Object.entries(attributes)) {
    const [, keySide, index = "", field, callIndex = "", callField = ""] = FLAT_KEY.exec(key) ?? [];
    if (keySide !== side || value === undefined) continue;
    messages[index] ??= { message: { role: "assistant" }, calls: {} };
    const { message, calls } = messages[index];
    if (field) message[field] = value;
    else calls[callIndex] = { ...calls[callIndex], [callField]: value };
  }
  return Object.values(messages).map(({ message, calls }) => ({ ...message, tool_calls: Object.values(calls) }));
}

/** Langfuse names a tool by its span, and keeps a model's request and answer in the provider's own format. */
const langfuse: Convention = (attributes, name) => {
  const type = nonEmpty(attributes["langfuse.observation.type"])?.toLowerCase();
  if (type !== "tool" && type !== "generation") return undefined;
  const [input, output] = ["input", "output"].map((side) => decoded(attributes[`langfuse.observation.${side}`]));
  if (type === "tool") return toolSpan(undefined, name, namedArguments(input));
  return {
    kind: "model",
    input: requestMessages(isObject(input) ? input : { messages: input }) ?? [],
    output: responseMessages(object(output)) ?? objects([output].flat()),
  };
};

/** Python's `@observe` records `{ args, kwargs }`. Positional arguments have no names, unless they are one object. */
function namedArguments(input: unknown): unknown {
  const { args, kwargs, ...rest } = object(input);
  if (!Array.isArray(args) || !isObject(kwargs) || Object.keys(rest).length) return input;
  if (!args.length) return kwargs;
  return args.length === 1 && isObject(args[0]) ? { ...args[0], ...kwargs } : undefined;
}

const CONVENTIONS = [aiSdk, genAi, openInference, langfuse];

/** A span may follow several conventions at once, each with a part of what it says. */
export function spanContent(attributes: Fields, name: string): SpanContent | undefined {
  const contents = CONVENTIONS.flatMap((read) => read(attributes, name) ?? []);
  const tools = contents.filter((content) => content.kind === "tool");
  if (tools.length) {
    const args = tools.map((content) => decoded(content.args)).find(isObject);
    return toolSpan(tools.find(({ id }) => id)?.id, tools.find(({ tool }) => tool)?.tool, args);
  }
  return (
    contents.find((content) => content.kind !== "tool" && content.input.length + content.output.length) ?? contents[0]
  );
}
