// The checks that need a parser. The judge is synchronous, so they are loaded before a config is read.
import type { Json } from "../../core/json.js";

const LOADERS = {
  shell: async () => (await import("./shell.js")).shellBreak,
  sql: async () => (await import("./sql.js")).loadSqlBreak(),
  links: async () => (await import("./links.js")).linksBreak,
} satisfies Record<string, () => Promise<(value: Json, allowed: readonly string[]) => string | undefined>>;

export type ParsedClass = keyof typeof LOADERS;
type Check = Awaited<ReturnType<(typeof LOADERS)["shell"]>>;

export const PARSED_CLASSES = Object.keys(LOADERS) as ParsedClass[];

const checks = new Map<ParsedClass, Check>();

export async function loadParsers(names: readonly ParsedClass[] = PARSED_CLASSES): Promise<void> {
  for (const name of names) if (!checks.has(name)) checks.set(name, await LOADERS[name]());
}

/** Throws if the parser was not loaded: neither a pass nor a break would be true. */
export function parsedBreak(name: ParsedClass, value: Json, allowed: readonly string[] = []): string | undefined {
  const check = checks.get(name);
  if (!check) throw new Error(`A "${name}" rule was applied before its parser was loaded.`);
  return check(value, allowed);
}
