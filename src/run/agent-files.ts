import fs from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Jiti } from "jiti";
import type { Suite } from "../core/suite.js";
import { isFile, resolveFrom } from "../suite/paths.js";

const SCRIPT = /\.[cm]?[jt]sx?$/;
const SCRIPT_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?["']([^"'\n]{1,300})["']/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]{0,5000}\)|.+)/gm;
const PACKAGE_LISTS = [
  "package-lock.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "uv.lock",
  "poetry.lock",
  "requirements.txt",
];

/**
 * The files that start the agent, the project's own files that those import, and the package lists beside the config.
 * Imports are read as text, so one whose name is computed is not followed.
 */
export function agentFiles({ agent, dir }: Suite): string[] {
  if (agent.kind === "http") return [];
  const entries = agent.kind === "module" ? [agent.path] : commandFiles(agent.command, dir);
  const files = new Set(entries);
  const resolve = scriptResolver(entries[0] ?? dir);
  const roots = [dir, ...entries.map((file) => path.dirname(file))];
  for (const file of files) {
    const imported = SCRIPT.test(file)
      ? scriptImports(file, resolve)
      : file.endsWith(".py")
        ? pythonImports(file, roots)
        : [];
    for (const other of imported) files.add(other);
  }
  return files.size ? [...files, ...PACKAGE_LISTS.map((name) => path.join(dir, name)).filter(isFile)] : [];
}

function commandFiles(command: readonly string[], dir: string): string[] {
  return command.flatMap((part, i) => {
    if (command[i - 1] === "-m") return pythonModule(dir, `${part}.__main__`);
    const file = resolveFrom(dir, part);
    // An interpreter is no part of the agent, and differs between machines.
    const isInterpreter = i === 0 && (path.isAbsolute(part) || /^(python|node)/.test(path.basename(part)));
    return isFile(file) && !isInterpreter ? [file] : [];
  });
}

type Resolver = (name: string, from: string) => string | undefined;

/** Resolves as the agent's own loader does, with the path aliases of its tsconfig. Most names need no loader. */
function scriptResolver(entry: string): Resolver {
  let jiti: Jiti | undefined;
  return (name, from) => {
    const plain = path.resolve(path.dirname(from), name);
    if (name.startsWith(".") && isFile(plain)) return plain;
    jiti ??= (createRequire(import.meta.url)("jiti") as typeof import("jiti")).createJiti(entry, {
      tsconfigPaths: true,
    });
    const url = jiti.esmResolve(name, { parentURL: pathToFileURL(from), try: true });
    return url?.startsWith("file:") ? fileURLToPath(url) : undefined;
  };
}

function scriptImports(file: string, resolve: Resolver): string[] {
  return [...fs.readFileSync(file, "utf8").matchAll(SCRIPT_IMPORT)].flatMap(([, name = ""]) => {
    if (isBuiltin(name) || /^canarygate(\/|$)/.test(name)) return [];
    const found = resolve(name, file);
    const isOwn = found && isFile(found) && !fs.realpathSync(found).split(path.sep).includes("node_modules");
    return isOwn ? [found] : [];
  });
}

function pythonImports(file: string, roots: readonly string[]): string[] {
  return [...fs.readFileSync(file, "utf8").matchAll(PYTHON_IMPORT)].flatMap(([, from = "", list = ""]) => {
    const dots = /^\.*/.exec(from)?.[0].length ?? 0;
    const bases = dots ? [path.resolve(file, "../".repeat(dots))] : roots;
    const names = list.split(",").map((item) => `${from}.${/[\w.]+/.exec(item)?.[0] ?? ""}`);
    return bases.flatMap((base) => names.flatMap((name) => pythonModule(base, name)));
  });
}

/** The files that importing `a.b.c` runs. */
function pythonModule(base: string, name: string): string[] {
  const parts = name.split(".").filter(Boolean);
  return parts
    .map((_, i) => path.join(base, ...parts.slice(0, i + 1)))
    .flatMap((stem) => [`${stem}.py`, path.join(stem, "__init__.py")])
    .filter(isFile);
}
