// Guesses which of the project's files a launcher starts. A launcher is a script or task whose job is to run another.
import fs from "node:fs";
import path from "node:path";
import { ignoringErrors } from "../../core/errors.js";
import { own } from "../../core/json.js";
import { isFile } from "../../process/files.js";
import { object, parseJson } from "../../text/fields.js";
import { pythonModule } from "./imports.js";

export const STARTS_PROCESSES =
  /\bchild_process\b|\b(?:execa|zx)["']|\bsubprocess\b|\bos\.(?:system|exec|spawn)|\brunpy\b/;
export const SOURCE = /\.(?:[cm]?[jt]sx?|py|(?:ba|z)?sh|bat|cmd|ps1|go|rb|php|java)$/;
const ENDINGS = [".js", ".ts", "/index.js", "/index.ts"];
const PACKAGE_MANAGER = /\b(?:npm|pnpm|yarn|bun) [^;&|\n]+/g;

/** The command lines behind `sh -c`, `make` or a package manager. */
export function taskText([program = "", ...args]: readonly string[], dir: string): string | undefined {
  const name = path.parse(program).name;
  if (/^(?:ba|z|da)?sh$/.test(name) && args.some((arg) => /^-\w*c$/.test(arg))) return args.join(" ");
  if (name === "make") return read(dir, "Makefile");
  return scriptsIn([name, ...args].join(" "), dir).join("\n") || undefined;
}

const read = (dir: string, file: string) => ignoringErrors(() => fs.readFileSync(path.join(dir, file), "utf8")) ?? "";

/** The scripts of `package.json` that a text runs, and those that they run. */
function scriptsIn(text: string, dir: string): string[] {
  const scripts = object(object(parseJson(read(dir, "package.json"))).scripts);
  const texts = new Set([text]);
  for (const line of texts)
    for (const word of line.match(PACKAGE_MANAGER)?.join(" ").split(" ") ?? [])
      if (own(scripts, word)) texts.add(String(scripts[word]));
  return [...texts].slice(1);
}

/** The source files that a launcher's text names, from its own folders or from one that it changes to. */
export function namedFiles(text: string, folders: readonly string[]): string[] {
  // `$HERE/app.py` and `$(dirname "$0")/app.py` name a file beside the launcher.
  const whole = [text, ...folders.flatMap((folder) => scriptsIn(text, folder))].join("\n");
  const relative = whole.replace(/(?:\$\w+|[)}])"?\//g, " ");
  const captured = (pattern: RegExp) => Array.from(relative.matchAll(pattern), (match) => match[1] ?? "");
  const changedTo = captured(/\bcd +(?:"?\$.*? )?"?([\w./-]+)"?\s*(?:[;&|]|$)/gm);
  const bases = folders.flatMap((folder) => [folder, ...changedTo.map((to) => path.resolve(folder, to))]);
  const modules = captured(/-m["', ]+([\w.]+)/g).map((name) => `${name}.__main__`);
  // Node adds the ending to a name that has none.
  const bare = captured(/\b(?:node|tsx) +([\w./-]+)/g).flatMap((name) => ENDINGS.map((ending) => name + ending));
  const names = [...captured(/([\w./-]+)/g), ...bare].filter(
    (word) => SOURCE.test(word) && !word.includes("node_modules"),
  );
  return bases.flatMap((base) => [
    ...names.map((name) => path.join(base, name)).filter(isFile),
    ...modules.flatMap((name) => pythonModule(base, name)),
  ]);
}
