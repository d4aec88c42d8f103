// `{{fixture}}` in the descriptions of a tool's parameters.
import { isObject, type Json, type JsonObject } from "./json.js";

export const FIXTURE_MARKER = "{{fixture}}";

/** Rewrites each description that holds the marker. `parameter` is the nearest one's name, or "" for the schema's own. */
export function mapMarked(schema: JsonObject, rewrite: (description: string, parameter: string) => string): JsonObject {
  const walk = (value: Json, parameter: string, isProperties = false): Json => {
    if (Array.isArray(value)) return value.map((item) => walk(item, parameter));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => {
      if (isProperties) return [key, walk(item, key)];
      const isMarked = key === "description" && typeof item === "string" && item.includes(FIXTURE_MARKER);
      return [key, isMarked ? rewrite(item, parameter) : walk(item, parameter, key === "properties")];
    });
    return Object.fromEntries(entries);
  };
  return walk(schema, "") as JsonObject;
}

/** The descriptions that hold the marker, by the name of their parameter. */
export function markedParameters(schema: JsonObject = {}): Record<string, string> {
  const marked = new Map<string, string>();
  mapMarked(schema, (description, parameter) => {
    marked.set(parameter, description);
    return description;
  });
  return Object.fromEntries(marked);
}

export const withFixture = (text: string, fixture: string): string => text.replaceAll(FIXTURE_MARKER, () => fixture);

export const withoutMarker = (text: string): string =>
  text.includes(FIXTURE_MARKER) ? withFixture(text, "").trim() : text;
