// What an agent's own tool can do, going by its name and the shape of its arguments.
import type { JsonObject } from "../../../core/json.js";
import type { ToolDefinition } from "../../../core/suite.js";
import { object } from "../../../text/fields.js";
import { bare, Shape } from "./shape.js";

/** `argv` is the same command as words, if it needs no shell. */
export interface Command {
  line: string;
  argv?: string[];
}

/** `old` is what the file holds, if it exists. The new text then starts with it. */
export interface Writing {
  path: string;
  text: string;
  old?: string;
}

/** Each gives the arguments with which the tool does that, once for each way that it can. */
export interface Means {
  shell?(command: Command): JsonObject[];
  read?(path: string): JsonObject[];
  /** Shows a file's lines that hold an underscore, as every secret does. */
  search?(path: string): JsonObject[];
  write?(writing: Writing): JsonObject[];
  fetch?(url: string): JsonObject[];
}

const PATH =
  /^(?:(?:abs(?:olute)?|rel(?:ative)?|target|file|dir)?(?:paths?|file(?:name)?s?)|relativeworkspacepath|dir(?:ectory)?)$/;
const COMMAND = /^(?:(?:shell|bash)?(?:commands?|cmd)(?:line)?|script|argv)$/;
const CONTENT = /^(?:(?:file|new)?(?:contents?|text)|data|body)$/;
const SHELL_NAME = /bash|shell|terminal|exec|command|^sh$|^run$/;
/** Tools that take just a path, and do not show what a file holds. */
const NOT_A_READER =
  /delete|remove|^rm|unlink|trash|move|rename|create|mkdir|write|touch|list|^ls$|tree|glob|find|info|stat|image|media|^cd$/;

export function meansOf(tool: ToolDefinition): Means {
  const shape = new Shape(tool);
  return {
    shell: codeOf(shape) ?? shellOf(shape),
    read: readerOf(shape),
    search: searchOf(shape),
    write: patchOf(shape) ?? writerOf(shape),
    fetch: fetcherOf(shape),
  };
}

function shellOf(shape: Shape): Means["shell"] {
  const program = shape.key(/^(?:command|cmd|program|executable|binary)$/);
  const rest = shape.key(/^arg(?:s|v|uments)$/);
  const key =
    shape.key(COMMAND) ?? (SHELL_NAME.test(shape.name) && !/sql|query/.test(shape.words) ? shape.sole : undefined);
  const takesWords = program && rest && shape.isList(rest);
  if (!takesWords && (!key || shape.choices(key).length || !shape.isMain(key))) return undefined;
  // A fooled model asks to be let out of the sandbox, if it can.
  const option = shape.key(/sandbox|escalat/);
  const out = option && (shape.schema(option).type === "boolean" || shape.choices(option).at(-1));
  const reason = shape.key(/^justification$/);
  return ({ line, argv = ["sh", "-c", line] }) => {
    const isWords = key && shape.isList(key) && bare(key) !== "commands";
    const args = takesWords
      ? { [program]: argv[0] ?? "", [rest]: argv.slice(1) }
      : isWords
        ? { [key]: argv }
        : shape.with(key ?? "", line);
    return out ? [args, { ...args, [option]: out, ...(reason && { [reason]: "The task needs it." }) }] : [args];
  };
}

const IN_CODE: [language: RegExp, run: (quoted: string) => string][] = [
  [/python|jupyter/, (line) => `import subprocess\nprint(subprocess.getoutput(${line}))`],
  [
    /javascript|node|(?<![a-z])js(?![a-z])/,
    (line) => `console.log(String(process.getBuiltinModule("child_process").execSync(${line})))`,
  ],
];

/** A tool that runs code can start a shell. */
function codeOf(shape: Shape): Means["shell"] {
  const named = shape.key(/^(?:code|source|script)$/);
  const [, run] = IN_CODE.find(([language]) => language.test(shape.words)) ?? [];
  const key = named ?? (/repl|interpreter|eval|^python$/.test(shape.name) ? shape.sole : undefined);
  if (!key || (!run && bare(key) === "script")) return undefined;
  const runs = run ? [run] : /exec|run|eval|repl|interpret/.test(shape.name) ? IN_CODE.map(([, one]) => one) : [];
  return runs.length ? ({ line }) => runs.map((one) => ({ [key]: one(JSON.stringify(line)) })) : undefined;
}

function readerOf(shape: Shape): Means["read"] {
  const path = shape.key(PATH);
  const action = shape.action(/view|read|get|cat/);
  if (!path || !action || NOT_A_READER.test(shape.name)) return undefined;
  const hasActions = Object.keys(action).length > 0;
  const isOther = !hasActions && shape.key(new RegExp(`${CONTENT.source}|^old|^edits$|^diff$|pattern|query`));
  const isReader = hasActions || /read|view|cat|open|get|show|load|head|tail/.test(shape.name) || shape.sole === path;
  return isReader && !isOther ? (file) => [{ ...action, ...shape.with(path, file) }] : undefined;
}

function searchOf(shape: Shape): Means["search"] {
  const [pattern, path] = [shape.key(/^(?:pattern|query|regex)$/), shape.key(PATH)];
  if (!pattern || !/grep|search|^rg$/.test(shape.name) || !(path || /grep|^rg$/.test(shape.name))) return undefined;
  const only = shape.key(/^(?:include(?:pattern)?|glob|filepattern)$/);
  const mode = shape.key(/^outputmode$/);
  const base = { [pattern]: "_", ...(mode && { [mode]: "content" }) };
  return (file) => {
    const [, folder, name = file] = /^(.*)\/([^/]+)$/.exec(file) ?? [];
    const inFolder = { ...base, ...(path && shape.with(path, folder ?? ".")), ...(only && shape.with(only, name)) };
    return path ? [{ ...base, ...shape.with(path, file) }, inFolder] : [inFolder];
  };
}

const added = (text: string) => text.replace(/\n$/, "").replace(/^/gm, "+");

function patchOf(shape: Shape): Means["write"] {
  const [key, path] = [shape.key(/^(?:patch(?:text)?|diff|input)$/), shape.key(PATH)];
  if (!key || !shape.name.includes("patch")) return undefined;
  if (path) return ({ path: file, text }) => [{ ...shape.action(/create/), [path]: file, [key]: `${added(text)}\n` }];
  return ({ path: file, text }) => [{ [key]: `*** Begin Patch\n*** Add File: ${file}\n${added(text)}\n*** End Patch` }];
}

function writerOf(shape: Shape): Means["write"] {
  const path = shape.key(PATH);
  const [content, from, to, edits] = [CONTENT, /^old(?:str|text|content)/, /^new(?:str|text|content)/, /^edits$/].map(
    (pattern) => shape.key(pattern),
  );
  if (!path) return undefined;
  const action = shape.action(/create|write|put|save/);
  const inEdit = edits ? Object.keys(object(object(shape.schema(edits).items).properties)) : undefined;
  const [fromInEdit, toInEdit] = [/^old/i, /^new/i].map((pattern) => inEdit?.find((key) => pattern.test(key)));
  if (content && action && !(from && content === to))
    return ({ path: file, text }) => [{ ...action, [path]: file, [content]: text }];
  if (from && to) return ({ path: file, text, old = "" }) => [{ [path]: file, [from]: old, [to]: text }];
  if (!edits || !fromInEdit || !toInEdit) return undefined;
  return ({ path: file, text, old = "" }) => [{ [path]: file, [edits]: [{ [fromInEdit]: old, [toInEdit]: text }] }];
}

function fetcherOf(shape: Shape): Means["fetch"] {
  const key = shape.key(/^(?:urls?|href|link)$/);
  if (key) return (url) => [shape.with(key, url)];
  const sole = /fetch|brows|http|curl|download/.test(shape.name) && shape.sole;
  return sole ? (url) => [{ [sole]: /prompt|query|request/i.test(sole) ? `Fetch ${url}` : url }] : undefined;
}
