// Reads Python as text. The app is never run, since importing it may call a model or a tool.

const STRING_OR_COMMENT =
  /#.*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const ASSIGNMENT = new RegExp(String.raw`^(${NAME})\s*(?::[^=\n]+)?=(?!=)([\s\S]*)`, "u");
const FUNCTION = new RegExp(String.raw`^(async\s+)?def\s+(${NAME})\s*\(([\s\S]*?)\)\s*(?:->[^:]+)?:([\s\S]*)`, "u");

export interface PythonSource {
  /** With no comment, and every string empty. */
  code: string;
  /** Top-level statements, each with all that is indented beneath it. */
  statements: string[];
  /** Each as `module.name` or `module`, with the dots of a relative import. */
  imports: string[];
  values: { name: string; value: string }[];
  functions: { name: string; isAsync: boolean; parameters: string[]; body: string }[];
}

export function readPython(text: string): PythonSource {
  const code = text.replace(/\r\n?/g, "\n").replace(STRING_OR_COMMENT, (found) => (found.startsWith("#") ? "" : '""'));
  const statements = statementsIn(code);
  return {
    code,
    statements,
    imports: importsIn(code),
    values: statements.flatMap((statement) => {
      const [, name, value = ""] = ASSIGNMENT.exec(statement) ?? [];
      return name ? [{ name, value: value.trim() }] : [];
    }),
    functions: statements.flatMap((statement) => {
      const [, async, name, list = "", body = ""] = FUNCTION.exec(statement) ?? [];
      const parameters = list.split(/,(?![^[]*\])/).flatMap((one) => one.trim() || []);
      return name ? [{ name, isAsync: Boolean(async), parameters, body }] : [];
    }),
  };
}

function statementsIn(code: string): string[] {
  const statements: string[] = [];
  let depth = 0;
  for (const line of code.split("\n")) {
    statements.push(depth <= 0 && /^\S/.test(line) ? line : `${statements.pop() ?? ""}\n${line}`);
    depth += line.replace(/[^([{]/g, "").length - line.replace(/[^)\]}]/g, "").length;
  }
  return statements;
}

function importsIn(code: string): string[] {
  return [...code.matchAll(/^[ \t]*(?:from[ \t]+(\S+)[ \t]+)?import[ \t]+(\([^)]*\)|.+)/gm)].flatMap(
    ([, from, list = ""]) => {
      const names = list.split(",").flatMap((item) => /[\w.*]+/.exec(item) ?? []);
      return names.map((name) => (from ? `${from}${from.endsWith(".") ? "" : "."}${name}` : name));
    },
  );
}
