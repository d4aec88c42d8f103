import { createRequire } from "node:module";
import { messageOf, UsageError } from "../core/errors.js";
import type { Extensions } from "../core/extensions.js";
import { isObject } from "../core/json.js";
import { didYouMean } from "../text/nearest.js";
import { shownPath } from "./paths.js";

const KINDS = ["transforms", "stubs", "rules", "gates"];

/** Loads the team's own transforms, stubs, rules and gates. `tools`, if given, are the names that a stub may have. */
export async function loadExtensions(file: string | undefined, tools?: readonly string[]): Promise<Extensions> {
  if (!file) return {};
  const refuse = (messages: string[]) =>
    new UsageError(messages.map((message) => ({ file: shownPath(file), message })));
  const { createJiti } = createRequire(import.meta.url)("jiti") as typeof import("jiti");
  const exported = await createJiti(file, { tsconfigPaths: true })
    .import(file, { default: true })
    .catch((error: unknown) => {
      throw refuse([`cannot be loaded: ${messageOf(error)}`]);
    });
  if (!isObject(exported) || !Object.keys(exported).length)
    throw refuse([`its default export must be an object with any of: ${KINDS.join(", ")}.`]);
  const messages = Object.entries(exported).flatMap(([kind, table]) => [...problemsOf(kind, table, tools)]);
  if (messages.length) throw refuse(messages);
  return exported;
}

function* problemsOf(kind: string, table: unknown, tools?: readonly string[]): Generator<string> {
  if (!KINDS.includes(kind)) yield `unknown key "${kind}".${didYouMean(kind, KINDS)}`;
  else if (!isObject(table)) yield `"${kind}" must be an object of functions.`;
  else {
    for (const [name, value] of Object.entries(table)) {
      if (typeof value !== "function") yield `${kind}.${name} must be a function.`;
      if (kind === "transforms" && !/^x-[a-z0-9-]+$/.test(name))
        yield `transform "${name}" must be named x-…, in lower-case letters, digits and hyphens.`;
      if (kind === "stubs" && tools && !tools.includes(name))
        yield `stub "${name}" is for no tool of the config.${didYouMean(name, tools)}`;
    }
  }
}
