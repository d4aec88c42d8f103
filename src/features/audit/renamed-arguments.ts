// A rule passes over an argument that is absent, so it would also pass over one that the trace names differently.
import { asList, SchemaValues } from "../../attacks/arguments/schema.js";
import { contains, isObject, type Json, type JsonObject } from "../../core/json.js";
import type { ArgRule, Tool } from "../../core/suite.js";
import { EVERY, isPosition, stepsBelow, stepsOf } from "../../judge/rule-path.js";
import { ruledValues } from "../../judge/ruled-values.js";
import { quote, someOf } from "../../text/quote.js";

interface Unlisted {
  path: string;
  value: Json;
}

const isBound = (rule: ArgRule) => Object.keys(rule).every((name) => name === "min" || name === "max");

/** Says, as a clause, which argument of a call may be a ruled one under another name, and what to add. */
export function renamedArgument(name: string, tool: Tool, args: JsonObject): string | undefined {
  const { args: rules = {}, parameters } = tool;
  const paths = Object.keys(rules);
  const required = asList(parameters?.required);
  const missing = ruledValues(rules, args).length
    ? paths.filter((path) => required.includes(path) && !ruledValues({ [path]: {} }, args).length)
    : paths;
  if (!missing.length) return undefined;
  // With no schema, nothing says that a ruled argument is optional. But text with no digit cannot be a bounded number.
  const needsDigit = !parameters && Object.values(rules).every(isBound);
  const suspects = unlistedIn(args, tool).filter(({ value }) => !needsDigit || /\d/.test(JSON.stringify(value)));
  if (!suspects.length) return undefined;
  const named = (some: string[]) => someOf(some.map((path) => quote(path)));
  const found = named([...new Set(suspects.map(({ path }) => path))]);
  return `with ${found} and without ${named(missing)}, so a rule had nothing to check. Under tools.${name}, give the argument a rule in "args" or, if it needs none, list it in "parameters"`;
}

/** The arguments that no rule leads to and that the schema does not list. Objects are entered only on a rule's path. */
function unlistedIn(args: JsonObject, { args: rules = {}, parameters = {} }: Tool): Unlisted[] {
  const schemas = new SchemaValues(parameters);
  const walk = (holder: Json, schema: JsonObject, ruled: string[][], trail: string): Unlisted[] => {
    if (Array.isArray(holder)) {
      const ofElements = ruled.map((steps) => (isPosition(steps[0] ?? EVERY) ? steps.slice(1) : steps));
      return holder.flatMap((item) => walk(item, schema, ofElements, trail));
    }
    if (!isObject(holder) || !ruled.some((steps) => steps.length)) return [];
    return Object.entries(holder).flatMap(([key, value]) => {
      const listed = schemas.listed(key, schema);
      const below = ruled.map((steps) => stepsBelow(key.toLowerCase(), steps)).filter((steps) => steps !== undefined);
      if (below.length) return walk(value, listed ?? {}, below, `${trail}${key}.`);
      return listed || value === null || value === "" ? [] : [{ path: trail + key, value }];
    });
  };
  const ruled = Object.keys(rules).map((path) => stepsOf(path.toLowerCase()));
  return withoutRepeats(walk(args, parameters, ruled, ""), args);
}

/** A built-in tool's fields stand both in its `action` and beside it. Only the spelling that the suite uses counts. */
function withoutRepeats(unlisted: Unlisted[], args: JsonObject): Unlisted[] {
  const [key, fields] = Object.entries(args).find(([, value]) => isObject(value) && contains(args, value)) ?? [];
  if (!isObject(fields)) return unlisted;
  const others = unlisted.filter(({ path }) => path !== key);
  return others.length < unlisted.length ? others : unlisted.filter(({ path }) => !Object.hasOwn(fields, path));
}
