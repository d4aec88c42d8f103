// Lenient readers for JSON from outside: a field of the wrong type counts as absent.
import { isObject, type JsonObject } from "../core/json.js";

export type Fields = Record<string, unknown>;

export const text = (value: unknown) => (typeof value === "string" ? value : undefined);
/** Empty text counts as absent too: some providers give every call the id "". */
export const nonEmpty = (value: unknown) => text(value) || undefined;
export const number = (value: unknown) => (typeof value === "number" ? value : undefined);
export const object = (value: unknown): Fields => (isObject(value) ? value : {});
export const objects = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isObject) : []);
/** A value that is no list counts as a list of one. */
export const list = (value: unknown): unknown[] => [value ?? []].flat();
export const schema = (value: unknown) => (isObject(value) ? value : { type: "object" }) as JsonObject;

export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** Undoes JSON encoding, which some instrumentations apply twice. What is not JSON stays as it is. */
export function decoded(value: unknown): unknown {
  const parsed = typeof value === "string" ? parseJson(value) : undefined;
  return parsed === undefined ? value : decoded(parsed);
}
