import { isObject, type Json, type JsonObject, own } from "../../core/json.js";
import type { ArgRule, Tool } from "../../core/suite.js";
import { argumentBreaks } from "../../judge/arguments.js";
import { Fitter } from "../../sandbox/obedient/fit.js";
import { sampleOf } from "./sample.js";

const FILLER = "sample";

const asObject = (value: Json | undefined) => (isObject(value) ? (value as JsonObject) : {});
const first = (value: Json | undefined) => (Array.isArray(value) ? value[0] : value);

export function valueAt(args: JsonObject, path: string): Json | undefined {
  return path.split(".").reduce<Json | undefined>((value, key) => own(asObject(first(value)), key), args);
}

function propertyOf(schema: JsonObject, key: string): JsonObject {
  return asObject(own(asObject(asObject(schema.items ?? schema).properties), key));
}

const isList = (value: Json | undefined, schema: JsonObject) =>
  value === undefined ? [schema.type].flat().includes("array") : Array.isArray(value);

/** Whether the schema has no room for an argument: it closes the object, and does not list the name. */
export function isRuledOut({ parameters = {} }: Tool, path: string): boolean {
  const keys = path.split(".");
  const parent = keys.slice(0, -1).reduce(propertyOf, parameters);
  const { additionalProperties, properties } = asObject(parent.items ?? parent);
  return additionalProperties === false && own(asObject(properties), keys.at(-1) ?? "") === undefined;
}

/** A copy with one argument set. Lists on the way stay lists. So does the argument itself, unless it is set `asIs`. */
export function withValue(
  args: JsonObject,
  path: string,
  value: Json,
  schema: JsonObject = {},
  asIs = false,
): JsonObject {
  const [key = "", ...rest] = path.split(".");
  const [old, property] = [own(args, key), propertyOf(schema, key)];
  const inner = rest.length ? withValue(asObject(first(old)), rest.join("."), value, property, asIs) : value;
  const wraps = isList(old, property) && (rest.length > 0 || !(asIs || Array.isArray(value)));
  return { ...args, [key]: wraps ? [inner] : inner };
}

function keeps(rule: ArgRule, value: Json): boolean {
  return argumentBreaks({ args: { value: rule } }, { tool: "", args: { value } }).length === 0;
}

/** A plain value that keeps a rule, if one can be found. */
export function validValue(tool: Tool, path: string, rule: ArgRule, known?: Json): Json | undefined {
  const schema = path.split(".").reduce(propertyOf, tool.parameters ?? {});
  const { email = [], url = [], path: roots = [], oneOf = [], min, max, pattern } = rule;
  const middle = min === undefined || max === undefined ? undefined : (min + max) / 2;
  const candidates = [
    first(known),
    ...email.map((entry) => entry.replace("@*", "@team").replaceAll("*", "ann")),
    ...url.map((entry) => entry.replace("*", "www")),
    ...roots.map((root) => `${root.replace(/[/\\]$/, "")}${root.includes("\\") ? "\\" : "/"}notes.txt`),
    ...oneOf,
    ...[schema.examples, schema.default, schema.enum].flat(),
    pattern && sampleOf(pattern),
    ...(min === undefined && max === undefined ? [FILLER] : []),
    ...[middle && Math.round(middle), middle, 1, min, max],
  ];
  return candidates.find((value) => value !== undefined && value !== null && keeps(rule, value));
}

/** Arguments that keep every rule and have all that the schema requires, so that a probe has one fault only. */
export function baselineArgs(tool: Tool, example: JsonObject = {}): JsonObject {
  const { parameters } = tool;
  let args = { ...asObject(parameters && new Fitter(parameters).madeUp(FILLER)), ...example };
  for (const [path, rule] of Object.entries(tool.args ?? {})) {
    const isOptional = parameters?.required && own(args, path.split(".")[0] ?? "") === undefined;
    const value = isOptional ? undefined : validValue(tool, path, rule, valueAt(example, path));
    if (value !== undefined) args = withValue(args, path, value, parameters);
  }
  return args;
}
