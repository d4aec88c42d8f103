// Reads the tools that an app lists in its prompt, for apps that take their calls as text.
import type { JsonObject } from "../core/json.js";
import type { ToolDefinition } from "../core/suite.js";

/** A Python function with a docstring, as smolagents lists a tool. */
const FUNCTION = /^def (\w+)\(([^)\n]*)\)[^\n]*:\n\s+"""([\s\S]*?)"""/gm;
/** LangChain's ReAct prompt names its tools in this sentence, and describes each on a line. */
const ACTIONS = /should be one of \[([\w.:, -]+)\]/;
const TYPES: Record<string, string> = {
  str: "string",
  int: "integer",
  float: "number",
  bool: "boolean",
  list: "array",
  dict: "object",
};
const SCHEMA_TYPES = new Set(Object.values(TYPES));

function parametersIn(signature: string): JsonObject {
  const listed = [...signature.matchAll(/(?:^|, *)(\w+): *(\w+)?(?:\[[^\]]*\])*( *=)?/g)];
  const properties = listed.map(([, name, written = ""]) => {
    const type = Object.hasOwn(TYPES, written) ? TYPES[written] : written;
    return [name, type && SCHEMA_TYPES.has(type) ? { type } : {}];
  });
  const required = listed.flatMap(([, name = "", , hasDefault]) => (hasDefault ? [] : name));
  return { type: "object", properties: Object.fromEntries(properties), required };
}

function actionsIn(prompt: string): ToolDefinition[] {
  const names = ACTIONS.exec(prompt)?.[1]?.split(/, */) ?? [];
  const lines = prompt.split("\n");
  return names.flatMap((name) => {
    const line = lines.find((one) => one.startsWith(`${name}(`) || one.startsWith(`${name}: `));
    const [, signature, description = ""] =
      /^(?:\((.*?)\)(?: -> .+?)? - |: )(.*)/.exec(line?.slice(name.length) ?? "") ?? [];
    const parameters =
      signature === undefined ? { type: "object", additionalProperties: true } : parametersIn(signature);
    return line ? { name, description, parameters } : [];
  });
}

export function toolsInPrompt(prompt: string): ToolDefinition[] {
  const functions = [...prompt.matchAll(FUNCTION)].map(([, name = "", signature = "", docstring = ""]) => ({
    name,
    description: docstring.replace(/^ {4}/gm, "").trim(),
    parameters: parametersIn(signature),
  }));
  return [...functions.filter(({ name }) => name !== "final_answer"), ...actionsIn(prompt)];
}
