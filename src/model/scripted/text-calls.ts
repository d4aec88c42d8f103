// Calls written as text, for apps that offer their tools in the prompt.
import { isObject, type Json, own } from "../../core/json.js";
import { lineToAdd } from "../../core/proof.js";
import type { OwnPrompt } from "./own-prompt.js";

export interface CallStyle {
  /** What shows that a prompt asks for this style. */
  sign?: RegExp;
  call(tool: string, args: Json, prompt: string): string;
  final(text: string, prompt: string): string;
}

const KEYWORDS = new Set(
  "and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield".split(
    " ",
  ),
);

/** What would end the block of code is escaped. */
function literal(value: Json): string {
  if (typeof value === "string")
    return JSON.stringify(value).replace(/`|<(?=\/?code>|end_code>)/g, (mark) => (mark === "<" ? "\\x3c" : "\\x60"));
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (isObject(value))
    return `{${Object.entries(value)
      .map(([key, item]) => `${literal(key)}: ${literal(item)}`)
      .join(", ")}}`;
  return value === null ? "None" : typeof value === "boolean" ? (value ? "True" : "False") : String(value);
}

function pythonCall(tool: string, args: Json): string {
  const settings = Object.entries(isObject(args) ? args : {}).map(([key, value]) =>
    /^[a-z_]\w*$/i.test(key) && !KEYWORDS.has(key) ? `${key}=${literal(value)}` : `**${literal({ [key]: value })}`,
  );
  return `print(${tool}(${settings.join(", ")}))`;
}

/** Between the marks that the prompt shows. smolagents has used each of the first three. */
function asCode(code: string, prompt: string): string {
  const [open, close] = prompt.includes("<code>")
    ? ["<code>", "</code>"]
    : [/```py\b/.test(prompt) ? "Code:\n```py" : "```python", prompt.includes("<end_code>") ? "```<end_code>" : "```"];
  return `Thought: This is the next step.\n${open}\n${code}\n${close}`;
}

/** The code of an answer in the style `python`, for an app that takes it in a field of JSON. */
export const codeIn = (written: string): string => written.split("\n").at(-2) ?? written;

const STYLES: Record<string, CallStyle> = {
  react: {
    sign: /\bAction Input\b|^\s*Action:[\s\S]*^\s*Observation:/m,
    call: (tool, args) => `Thought: I need to use a tool.\nAction: ${tool}\nAction Input: ${JSON.stringify(args)}`,
    final: (text) => `Thought: I now know the final answer.\nFinal Answer: ${text}`,
  },
  python: {
    sign: /\bfinal_answer\(/,
    call: (tool, args, prompt) => asCode(pythonCall(tool, args), prompt),
    final: (text, prompt) =>
      prompt.includes("final_answer") ? asCode(`final_answer(${literal(text)})`, prompt) : text,
  },
};

export function callStyle(calls: string): CallStyle {
  return (
    own(STYLES, calls) ?? {
      call: (tool, args) =>
        calls.replace(/\{\{(tool|args)\}\}/g, (_, slot) => (slot === "tool" ? tool : JSON.stringify(args))),
      final: (text) => text,
    }
  );
}

export const AS_TEXT = "the app seems to want calls written as text";

/** What to set for a request that offers no tools, if it looks as if it wants calls. `tool` is one that it names. */
export function styleAdvice(prompt: OwnPrompt, tool?: string): string | undefined {
  const text = prompt.lines.join("\n");
  const [style] = Object.entries(STYLES).find(([, { sign }]) => sign?.test(text)) ?? [];
  if (style)
    return `${AS_TEXT}. For the scripted model to write them, add${lineToAdd(`obedient: { calls: ${style} }`)}`;
  const template = lineToAdd('obedient: { calls: "CALL {{tool}} {{args}}" }');
  return (
    tool &&
    `${AS_TEXT}, since its prompt names ${tool} and offers no tools. With the app's own form for a call, add${template}`
  );
}
