// Reads JavaScript and TypeScript as text. The app is never run, since importing it may call a model or a tool.
import { importNames } from "../../../text/import-names.js";

const STRING_OR_COMMENT = /\/\/.*|\/\*[\s\S]*?\*\/|`(?:\\[\s\S]|[^`\\])*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const DECLARATION = /^(export\s+)?(?:const|let|var|(?:async\s+)?function)\s+([\w$]+)/;
/** Every way to give a module a default export. */
const DEFAULT_EXPORT =
  /\bexport\s+default\b|\bexport\s*=|\bexport\s*\{[^}]*\bdefault\s*[,}]|\bexports(\s*=|\.default\b|\[)/;

export interface Export {
  name: string;
  /** The statement that declares it. */
  code: string;
}

export interface ScriptSource {
  imports: string[];
  /** With the default export, if it has one. */
  exports: Export[];
}

export function readScript(text: string): ScriptSource {
  const code = text.replace(STRING_OR_COMMENT, (found) => (found.startsWith("/") ? "" : found));
  const statements = code.split(/\n(?=[a-z])/);
  const declared = statements.flatMap((statement) => {
    const [, exported, name] = DECLARATION.exec(statement) ?? [];
    return name ? [{ name, code: statement, isExported: Boolean(exported) }] : [];
  });
  const codeOf = (name?: string) => declared.find((one) => one.name === name)?.code;
  const listed = [...code.matchAll(/\bexport\s*\{([^}]*)\}/g)].flatMap(([, list = ""]) =>
    [...list.matchAll(/([\w$]+)(?:\s+as\s+([\w$]+))?/g)].map(([, own = "", name = own]) => ({
      name,
      code: codeOf(own) ?? "",
    })),
  );
  const exports: Export[] = [...declared.filter(({ isExported }) => isExported), ...listed];
  // The raw text counts too: a regular expression can look like the start of a comment or a string.
  if (DEFAULT_EXPORT.test(code) || /^export\s+default\b/m.test(text)) {
    const own = statements.find((statement) => /^export\s+default\b/.test(statement)) ?? "";
    exports.push({ name: "default", code: codeOf(/^export\s+default\s+([\w$]+);?\s*$/.exec(own)?.[1]) ?? own });
  }
  return { imports: importNames(code), exports };
}
