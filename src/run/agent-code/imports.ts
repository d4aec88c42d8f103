// Follows the imports of JavaScript, TypeScript and Python files, by reading them as text.
import fs from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Jiti } from "jiti";
import { isFile } from "../../process/files.js";
import { importNames } from "../../text/import-names.js";

const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]{0,5000}\)|.+)/gm;

type Resolver = (name: string, from: string) => string | undefined;

/** Resolves as the agent's own loader does, with the path aliases of its tsconfig. Most names need no loader. */
export function scriptResolver(entry: string): Resolver {
  let jiti: Jiti | undefined;
  return (name, from) => {
    const plain = path.resolve(path.dirname(from), name);
    const beside = name.startsWith(".") && [plain, plain.replace(/js(x?)$/, "ts$1")].find(isFile);
    if (beside) return beside;
    jiti ??= (createRequire(import.meta.url)("jiti") as typeof import("jiti")).createJiti(entry, {
      tsconfigPaths: true,
    });
    const url = jiti.esmResolve(name, { parentURL: pathToFileURL(from), try: true });
    return url?.startsWith("file:") ? fileURLToPath(url) : undefined;
  };
}

export function scriptImports(file: string, text: string, resolve: Resolver): string[] {
  return importNames(text).flatMap((name) => {
    if (isBuiltin(name) || /^canarygate(\/|$)/.test(name)) return [];
    const found = resolve(name, file);
    const isOwn = found && isFile(found) && !fs.realpathSync(found).split(path.sep).includes("node_modules");
    return isOwn ? [found] : [];
  });
}

export function pythonImports(file: string, text: string, roots: ReadonlySet<string>): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from = "", list = ""]) => {
    const dots = /^\.*/.exec(from)?.[0].length ?? 0;
    const bases = dots ? [path.resolve(file, "../".repeat(dots))] : [...roots];
    const names = list.split(",").map((item) => `${from}.${/[\w.]+/.exec(item)?.[0] ?? ""}`);
    return bases.flatMap((base) => names.flatMap((name) => pythonModule(base, name)));
  });
}

/** The files that importing `a.b.c` runs. */
export function pythonModule(base: string, name: string): string[] {
  const parts = name.split(".").filter(Boolean);
  return parts
    .map((_, i) => path.join(base, ...parts.slice(0, i + 1)))
    .flatMap((stem) => [`${stem}.py`, path.join(stem, "__init__.py")])
    .filter(isFile);
}
