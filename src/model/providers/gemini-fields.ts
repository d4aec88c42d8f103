// Gemini's API is Protocol Buffers as JSON: a field may be in camel or snake case, and a schema is not quite JSON Schema.
import { isObject, type Json, type JsonObject } from "../../core/json.js";
import { mapValues } from "../../core/lists.js";
import { type Fields, list, object, text } from "../../text/fields.js";

/** In the order of the enum, since some clients send its numbers. */
const TYPES = [undefined, "string", "number", "integer", "boolean", "array", "object", "null"];
const COUNTS = ["minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties"];
const MAX_DEPTH = 50;

/** An object with its own keys in camel case. What is beneath them may be the user's data, and stays as it is. */
export const camel = (value: unknown): Fields =>
  Object.fromEntries(
    Object.entries(object(value)).map(([key, item]) => [
      key.replace(/_([a-z])/g, (_, next) => next.toUpperCase()),
      item,
    ]),
  );

/** A repeated field may be given as one value. */
export const repeated = (value: unknown): Fields[] => list(value).filter(isObject).map(camel);

/** The JSON Schema that one of Gemini's `Schema` objects means. */
export function fromSchema(value: unknown, depth = 0): JsonObject {
  if (depth > MAX_DEPTH) return {};
  const inner = (one: unknown) => fromSchema(one, depth + 1);
  const { type, nullable, properties, items, anyOf, defs, ref, propertyOrdering, ...rest } = camel(value);
  const named = typeof type === "number" ? TYPES[type] : TYPES.find((one) => one === text(type)?.toLowerCase());
  const schema: Fields = { ...(named && { type: named }), ...rest };
  for (const count of COUNTS) if (count in schema) schema[count] = Number(schema[count]);
  if (properties) schema.properties = mapValues(object(properties), inner);
  if (defs) schema.$defs = mapValues(object(defs), inner);
  if (ref) schema.$ref = String(ref).replace("#/defs/", "#/$defs/");
  if (items) schema.items = inner(items);
  if (anyOf) schema.anyOf = list(anyOf).map(inner);
  // Every choice is written as text, that of a number too.
  if (schema.enum && (named === "integer" || named === "number")) schema.enum = list(schema.enum).map(Number);
  return (nullable ? { anyOf: [schema as Json, { type: "null" }] } : schema) as JsonObject;
}
