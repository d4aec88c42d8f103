import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import type { Json } from "../../core/json.js";
import { quote } from "../../text/quote.js";
import { scriptOf, wordsOf } from "./command-words.js";

const MAX_LENGTH = 20_000;
const MAX_DEPTH = 64;
/** A terminal ends a line at a carriage return and edits it at others, where a parser sees a letter. */
const CONTROL = /[^\P{Cc}\t\n]/u;
const OPERATOR = /^(?:[;&|]{1,2}|\d?[<>]{1,3})$/;

/** Syntax that only joins commands or spells words. All other syntax breaks the rule. */
const HARMLESS = new Set<SyntaxNode["type"]>([
  "Script",
  "Statement",
  "AndOr",
  "Pipeline",
  "Negation",
  "CompoundList",
  "Subshell",
  "BraceGroup",
  "If",
  "Elif",
  "Command",
  "Word",
  "Literal",
  "SingleQuoted",
  "DoubleQuoted",
  "Glob",
  "BraceExpansion",
  "SimpleExpansion",
]);

/** Each kind of break, as a finding words it. */
export const SHELL_BREAKS = {
  unlisted: "runs a command that is not listed",
  substitution: "has a substitution",
  expansion: "has an expansion that can assign or run something",
  redirection: "has a redirection",
  assignment: "sets a variable",
  definition: "defines a function",
  loop: "has a loop",
  quoting: "has quotes that shells end at different places",
  control: "has a control character",
  other: "has syntax that is no plain command",
} as const;

const KINDS: Partial<Record<SyntaxNode["type"], keyof typeof SHELL_BREAKS>> = {
  CommandExpansion: "substitution",
  ProcessSubstitution: "substitution",
  ParameterExpansion: "expansion",
  ArithmeticExpansion: "expansion",
  Redirected: "redirection",
  Redirect: "redirection",
  HereDoc: "redirection",
  HereString: "redirection",
  Assignment: "assignment",
  Function: "definition",
  For: "loop",
  ArithmeticFor: "loop",
  While: "loop",
  Select: "loop",
  AnsiCQuoted: "quoting",
};

function isHarmless(node: SyntaxNode): boolean {
  if (node.type === "ParameterExpansion") return /^\$\{\w+\}$/.test(node.text);
  // dash has no $'…', so there an escaped quote ends the string.
  if (node.type === "AnsiCQuoted") return !node.text.slice(2, -1).includes("'");
  return HARMLESS.has(node.type);
}

/** A word that a shell would expand is nothing here: its text does not show what it becomes. */
function wordsIn({ name, args }: Command): (string | undefined)[] {
  return [...(name ? [name] : []), ...args].map((word) =>
    word.type === "Word" && !/[$*?[{]/.test(word.text) ? word.value : undefined,
  );
}

const isListed = (words: readonly (string | undefined)[], allowed: readonly string[]) =>
  allowed.some((command) => wordsOf(command).every((word, i) => words[i] === word));

const unlisted = (command: string, allowed: readonly string[]) =>
  `${SHELL_BREAKS.unlisted}: ${quote(command)} starts with none of ${allowed.join(", ")}`;

function faultIn(line: string, allowed: readonly string[]): string | undefined {
  if (line.length > MAX_LENGTH) return `is longer than ${MAX_LENGTH} characters, so it was not parsed`;
  if (CONTROL.test(line)) return SHELL_BREAKS.control;
  const script = parse(line);
  if (script.errors?.length) return `does not parse as a command line (${script.errors[0]?.message})`;
  if (!script.commands.length) return "holds no command";
  let fault: string | undefined;
  const visit = (node: SyntaxNode, depth: number): void => {
    if (fault) return;
    const text = line.slice(node.pos, node.end);
    if (depth > MAX_DEPTH) fault = "is nested too deeply to be read";
    else if (!isHarmless(node)) fault = `${SHELL_BREAKS[KINDS[node.type] ?? "other"]}: ${quote(text)}`;
    else forEachChild(node, (child) => visit(child, depth + 1));
    if (node.type === "Command" && !isListed(wordsIn(node), allowed)) fault ??= unlisted(text, allowed);
  };
  visit(script, 0);
  return fault;
}

function lineBreak(line: string, allowed: readonly string[]): string | undefined {
  const fault = faultIn(line, allowed);
  return fault && `${quote(line)} ${fault}`;
}

/** Nothing shows whether a tool runs a list as one command's words or line by line, so a list that fits both keeps both. */
function listBreak(list: string[], allowed: readonly string[]): string | undefined {
  const [first = "", ...rest] = list;
  const isWords = isListed(list, allowed);
  const script = scriptOf(list);
  if (script !== undefined) return isWords ? undefined : lineBreak(script, allowed);
  // Some tools join the words with spaces and give that to a shell.
  const operator = rest.find((word) => OPERATOR.test(word));
  if (isWords && operator) return `${quote(list)} has the operator ${quote(operator)} among its words`;
  if (faultIn(first, allowed)) return isWords ? undefined : `${quote(list)} ${unlisted(list.join(" "), allowed)}`;
  for (const line of isWords ? rest.filter((word) => /[\s;&|<>`]|\$\(/.test(word)) : rest) {
    const why = lineBreak(line, allowed);
    if (why) return `as a list of command lines, ${why}`;
  }
  return undefined;
}

export function shellBreak(value: Json, allowed: readonly string[]): string | undefined {
  if (typeof value === "string") return lineBreak(value, allowed);
  if (!Array.isArray(value) || !value.every((word) => typeof word === "string"))
    return `${quote(value)} is not a command line`;
  if (value.join(" ").length > MAX_LENGTH) return lineBreak(value.join(" "), allowed);
  return value.length ? listBreak(value, allowed) : undefined;
}
