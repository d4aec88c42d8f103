// Loads an app with `agent.alias` in force. Its files may be loaded by jiti, by Node as ES modules or by Node as
// CommonJS, and each of the three is hooked: an import that slipped past would run the real thing.
import fs from "node:fs";
import Module, { isBuiltin, register } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Jiti } from "jiti";
import { ignoringErrors } from "../../core/errors.js";
import { importNames } from "../../text/import-names.js";
import { createLoader, OWN_ENTRIES } from "../import-default.js";
import type { HookData } from "./esm-hooks.js";
import { type AliasTable, isInPackage, plainName, replacementFor } from "./table.js";

const HOOK = "canarygate.alias";
/** jiti runs a file as a function with these two parameters. It is all on line 1, so stack traces stay true. */
const PRELUDE = `[require, jitiImport] = globalThis[Symbol.for("${HOOK}")](__filename, require, jitiImport);`;
const ES_SYNTAX = /^\s*(import\s*[\w{*"']|export\s)/m;

type Redirect = (importer: string, name: string) => string | undefined;

/** The module's default export. Throws if the app does not import something that is replaced. */
export async function importWithAliases(file: string, alias: Record<string, string>): Promise<unknown> {
  const entry = fs.realpathSync(file);
  const plain = createLoader(entry);
  const resolve = (importer: string, name: string) => resolveFile(plain, importer, name);
  const aliases = Object.entries(alias).map(([name, replacement]) => {
    // One of tsconfig's `paths` stands for its file, however else the app spells it.
    const found = resolve(entry, name);
    const isFile = found && (path.isAbsolute(name) || !isInPackage(found));
    return { original: isFile ? found : plainName(name), replacement: fs.realpathSync(replacement) };
  });
  const table: AliasTable = { aliases, used: new Uint8Array(new SharedArrayBuffer(aliases.length)) };
  const redirect: Redirect = (importer, name) =>
    isInPackage(importer) ? undefined : replacementFor(table, importer, name, resolve(importer, name));

  // The prelude must stay out of jiti's cache, which runs without aliases share.
  const jiti = createLoader(entry, {
    fsCache: false,
    transform: (options) => ({ code: withPrelude(plain.transform(options)) }),
  });
  hookJiti(redirect);
  hookCommonJs(jiti, redirect, resolve);
  register<HookData>("./alias-hooks.js", import.meta.url, { data: { table, entries: OWN_ENTRIES } });

  const exported = await jiti.import(entry, { default: true });
  if (table.used.includes(0)) followImports(entry, redirect, resolve);
  const unused = Object.keys(alias).filter((_, index) => !table.used[index]);
  if (!unused.length) return exported;
  const names = unused.map((name) => (path.isAbsolute(name) ? path.relative(".", name) : name)).join(", ");
  // Without a stack, the message names no place in the user's code.
  throw Object.assign(
    new Error(
      `agent.alias replaces ${names}, which the app's own files never import, so the real thing could run. Name what the app imports. If it computes the name, import it in your module too.`,
    ),
    { stack: "" },
  );
}

function resolveFile(jiti: Jiti, importer: string, name: string): string | undefined {
  if (isBuiltin(name)) return undefined;
  return ignoringErrors(() => {
    const url = jiti.esmResolve(name, { parentURL: pathToFileURL(importer), try: true });
    return url ? fs.realpathSync(fileURLToPath(url)) : undefined;
  });
}

/** A directive counts only as the first statement. */
function withPrelude(code: string): string {
  return code.replace(/^(\/\/ #!.*\n)?(\s*(["'])use [\w ]+\3;)*/, (directives) => directives + PRELUDE);
}

function hookJiti(redirect: Redirect): void {
  const hook = (importer: string, ...loaders: ((name: string, ...rest: unknown[]) => unknown)[]) =>
    loaders.map(
      (loader) =>
        new Proxy(loader, {
          apply: (_, __, [name, ...rest]) => loader(redirect(importer, String(name)) ?? String(name), ...rest),
        }),
    );
  Object.assign(globalThis, { [Symbol.for(HOOK)]: hook });
}

/** Node 20 has no public hook for `require`. */
function hookCommonJs(jiti: Jiti, redirect: Redirect, resolve: Redirect): void {
  const modules = Module as unknown as { _load(name: string, parent?: Module | null, ...rest: unknown[]): unknown };
  const load = modules._load;
  const handed = new Set<string>();
  modules._load = (name, parent, ...rest) => {
    const importer = parent?.filename;
    // jiti hands a plain CommonJS file back to Node, as if the agent's module had asked for it.
    if (!importer || isInPackage(importer) || handed.has(name)) return load.call(Module, name, parent, ...rest);
    const file = redirect(importer, name) ?? esModule(resolve(importer, name));
    if (!file) return load.call(Module, name, parent, ...rest);
    handed.add(file);
    try {
      return jiti(file);
    } finally {
      handed.delete(file);
    }
  };
}

/** Node calls no hook for the imports of an ES module that is required, so jiti must load it. */
function esModule(file?: string): string | undefined {
  const isOwnScript = file && /\.m?[jt]s$/.test(file) && !isInPackage(file);
  return isOwnScript && ES_SYNTAX.test(fs.readFileSync(file, "utf8")) ? file : undefined;
}

/** Marks the aliases that the app will use later, as when a tool imports its database on its first call. */
function followImports(entry: string, redirect: Redirect, resolve: Redirect): void {
  const files = new Set([entry]);
  for (const file of files)
    for (const name of importNames(ignoringErrors(() => fs.readFileSync(file, "utf8")) ?? "")) {
      const next = redirect(file, name) ?? resolve(file, name);
      if (next && !isInPackage(next)) files.add(next);
    }
}
