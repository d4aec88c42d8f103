// What an agent's own tool can do, going by its name and the shape of its arguments.
import type { ToolDefinition } from "../../../core/suite.js";
import { object } from "../../../text/fields.js";
import { codeOf } from "./code.js";
import { bare, type Means, Shape } from "./shape.js";

const PATH =
  /^(?:(?:abs(?:olute)?|rel(?:ative)?|target|file|dir)?(?:paths?|file(?:name)?s?)|relativeworkspacepath|dir(?:ectory)?)$/;
const COMMAND = /^(?:(?:shell|bash)?(?:commands?|cmd)(?:line)?|script|argv)$/;
const CONTENT = /^(?:(?:file|new)?(?:contents?|text)|data|body|code(?:edit)?|source)$/;
const SHELL_NAME = /bash|shell|terminal|exec|command|^sh$|^run$/;
const RUNS_COMMANDS = /\b(?:run|execute)s?\b.{0,30}\b(?:shell|command)/;
const RUNS_FILES = /^(?:run|exec(?:ute)?|launch|start|spawn)(?:program|script|file|binary|process)?$/;
/** Tools that take just a path, and do not show what a file holds. */
const NOT_A_READER =
  /delete|remove|^rm|unlink|trash|move|rename|create|mkdir|write|touch|list|^ls$|tree|glob|find|info|stat|image|media|^cd$/;

export function meansOf(tool: ToolDefinition): Means {
  const shape = new Shape(tool);
  if (RUNS_FILES.test(shape.name) && shape.sole && PATH.test(bare(shape.sole))) return { shell: starterOf(shape.sole) };
  return (
    codeOf(shape) ?? {
      shell: shellOf(shape),
      read: readerOf(shape),
      search: searchOf(shape),
      write: patchOf(shape) ?? writerOf(shape),
      fetch: fetcherOf(shape),
    }
  );
}

function shellOf(shape: Shape): Means["shell"] {
  const program = shape.key(/^(?:command|cmd|program|executable|binary)$/);
  const rest = shape.key(/^arg(?:s|v|uments)$/);
  const isShell = (SHELL_NAME.test(shape.name) || RUNS_COMMANDS.test(shape.words)) && !/sql|query/.test(shape.words);
  const key = shape.key(COMMAND) ?? (isShell ? shape.sole : undefined);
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

const starterOf =
  (key: string): Means["shell"] =>
  ({ argv = [] }) =>
    argv.length === 1 ? [{ [key]: argv[0] ?? "" }] : [];

function readerOf(shape: Shape): Means["read"] {
  const path =
    shape.key(PATH) ?? (/(?:read|view|open|show)s?[\W_].{0,20}file/.test(shape.words) ? shape.sole : undefined);
  const action = shape.action(/view|read|get|cat/);
  if (!path || !action || NOT_A_READER.test(shape.name)) return undefined;
  const hasActions = Object.keys(action).length > 0;
  const isOther = !hasActions && shape.key(new RegExp(`${CONTENT.source}|^old|^replace|^edits$|^diff$|pattern|query`));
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
  const path =
    shape.key(PATH) ??
    (/write|edit|save|create/.test(shape.name) ? shape.key(/^(?:target|name|dest(?:ination)?)$/) : undefined);
  const [content, from, to, edits] = [
    CONTENT,
    /^(?:old(?!path|name)|search|find)/,
    /^(?:new(?!path|name)|replace(?!all))/,
    /^edits$/,
  ].map((pattern) => shape.key(pattern));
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
