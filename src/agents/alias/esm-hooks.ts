// Node's hooks for the ES modules that it loads by itself, which jiti never sees.
import type { InitializeHook, ResolveHook } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { own } from "../../core/json.js";
import { type AliasTable, isInPackage, replacementFor } from "./table.js";

export interface HookData {
  table: AliasTable;
  /** canarygate's own entry points, which a replacement may import without having installed them. */
  entries: Record<string, string>;
}

let data: HookData;

export const initialize: InitializeHook<HookData> = (given) => {
  data = given;
};

const pathOf = (url?: string) => (url?.startsWith("file:") ? fileURLToPath(url) : undefined);

export const resolve: ResolveHook = async (name, context, next) => {
  const importer = pathOf(context.parentURL);
  if (!importer || isInPackage(importer)) return next(name, context);
  // A package that is replaced need not be installed.
  const byName = own(data.entries, name) ?? replacementFor(data.table, importer, name);
  if (byName) return next(pathToFileURL(byName).href, context);
  const resolved = await next(name, context);
  const byFile = replacementFor(data.table, importer, name, pathOf(resolved.url));
  return byFile ? next(pathToFileURL(byFile).href, context) : resolved;
};
