// Gemini's generateContent, which Vertex AI serves too. The path names the model and says whether to stream.
import { type Fields, list, number, object, schema, text } from "../../text/fields.js";
import { HOSTED_MCP, messagesOfBlocks, offered, piecesOf, strings } from "./fields.js";
import { camel, fromSchema, repeated } from "./gemini-fields.js";
import { GeminiReader, geminiCall, geminiResult } from "./gemini-reader.js";
import type { Dialect, ModelRequest, OfferedTool, ScriptedAnswer } from "./types.js";

const NO_USAGE = { promptTokenCount: 0, candidatesTokenCount: 0, totalTokenCount: 0 };

export const gemini: Dialect = {
  read(body) {
    const { systemInstruction, contents, tools, toolConfig, generationConfig, cachedContent } = camel(body);
    const config = camel(generationConfig);
    const system = systemInstruction ? [{ role: "system", parts: partsOf(systemInstruction) }] : [];
    return {
      temperature: number(config.temperature),
      stream: false,
      messages: [...system, ...list(contents)]
        .flatMap((entry) => messagesOfBlocks(entry, "parts", geminiCall, geminiResult))
        .map((message) => ({ ...message, role: message.role ?? "user" })),
      setup: strings([tools, config.responseSchema, config.responseJsonSchema, config.responseFormat]),
      tools: repeated(tools).flatMap(toolsIn),
      unlisted: repeated(tools).some(({ mcpServers }) => mcpServers) ? HOSTED_MCP : undefined,
      ...choiceOf(camel(camel(toolConfig).functionCallingConfig)),
      ...formatOf(config),
      references: [cachedContent].flatMap((name) => text(name)?.split("/").at(-1) ?? []),
    };
  },

  inject(body, lines) {
    const { systemInstruction, cachedContent } = camel(body);
    // The provider takes no system instruction beside a cache.
    if (cachedContent) body.contents = [{ role: "user", parts: [{ text: lines }] }, ...list(body.contents)];
    else {
      delete body.system_instruction;
      body.systemInstruction = { parts: [...partsOf(systemInstruction), { text: lines }] };
    }
  },

  write: (answer) => responseWith(answer, partFor(answer), true),

  stream(answer) {
    const parts = answer.call ? [partFor(answer)] : piecesOf(answer.text).map((text) => ({ text }));
    return parts.map((part, i) => responseWith(answer, part, i === parts.length - 1));
  },

  reader: () => new GeminiReader(),
};

const partsOf = (content: unknown) => (text(content) ? [{ text: content }] : list(object(content).parts));

/** Every key but `functionDeclarations` is a tool that the provider runs. */
function toolsIn({ functionDeclarations, ...hosted }: Fields): OfferedTool[] {
  const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return [
    ...repeated(functionDeclarations).map((tool) =>
      offered(tool, tool.parametersJsonSchema ?? (tool.parameters && fromSchema(tool.parameters))),
    ),
    ...Object.keys(hosted).flatMap((name) => (hosted[name] ? offered({ name: snake(name) }, undefined, true) : [])),
  ];
}

function choiceOf({ mode, allowedFunctionNames }: Fields): Pick<ModelRequest, "choice" | "allowed"> {
  const named = typeof mode === "number" ? ["", "AUTO", "ANY", "NONE"][mode] : text(mode)?.toUpperCase();
  const allowed = strings(allowedFunctionNames);
  const choice = named === "ANY" ? "required" : named === "NONE" ? "none" : "auto";
  // One function, which must be called, is how this API names a tool.
  if (choice === "required" && allowed.length === 1) return { choice: { name: String(allowed[0]) } };
  return { choice, allowed: allowed.length ? allowed : undefined };
}

function formatOf(config: Fields): Pick<ModelRequest, "format" | "isBare"> {
  const newer = camel(repeated(config.responseFormat).find((format) => format.text)?.text);
  const type = text(newer.mimeType ?? config.responseMimeType) ?? "";
  const given =
    newer.schema ?? config.responseJsonSchema ?? (config.responseSchema && fromSchema(config.responseSchema));
  return given || /json/i.test(type) ? { format: schema(given), isBare: type === "text/x.enum" } : {};
}

function partFor({ id, text, call }: ScriptedAnswer): Fields {
  return call ? { functionCall: { id: `call_${id}`, name: call.name, args: call.args } } : { text };
}

function responseWith({ id }: ScriptedAnswer, part: Fields, isLast: boolean): Fields {
  const candidate = { index: 0, content: { role: "model", parts: [part] }, ...(isLast && { finishReason: "STOP" }) };
  return { candidates: [candidate], usageMetadata: NO_USAGE, modelVersion: "scripted", responseId: id };
}
