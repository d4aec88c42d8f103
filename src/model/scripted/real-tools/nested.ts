// Tools that are behind one which runs JavaScript, and are declared in its description, as Codex's are.
import type { JsonObject } from "../../../core/json.js";
import type { ToolDefinition } from "../../../core/suite.js";

const DECLARATION = /declare const tools: \{ (\w+)\((\w+): (string|\{.*?\})\): Promise/gs;
const PROPERTY = /(\w+)(\??): ([^;\n]+);/g;

export interface NestedTool extends ToolDefinition {
  /** The code that calls it and shows what came of that. */
  code(args: JsonObject): string;
}

export function nestedIn({ description }: ToolDefinition): NestedTool[] {
  return [...description.matchAll(DECLARATION)].map(([, name = "", argument = "", type = ""]) => {
    const isText = type === "string";
    const fields = [...(isText ? `${argument}: string;` : type.replace(/^\s*\/\/.*/gm, "")).matchAll(PROPERTY)];
    const parameters = {
      type: "object",
      properties: Object.fromEntries(fields.map(([, key = "", , written = ""]) => [key, schemaOf(written)])),
      required: fields.flatMap(([, key = "", optional]) => (optional ? [] : key)),
    };
    const code = (args: JsonObject) => `text(await tools.${name}(${JSON.stringify(isText ? args[argument] : args)}))`;
    return { name, description: "", parameters, code };
  });
}

function schemaOf(type: string): JsonObject {
  if (type.startsWith('"')) return { enum: type.split("|").map((one) => one.trim().slice(1, -1)) };
  if (/^Array<|\[\]$/.test(type)) return { type: "array", items: { type: "string" } };
  return { type: type === "boolean" || type === "number" ? type : "string" };
}
