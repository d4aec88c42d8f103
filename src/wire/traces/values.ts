import { isObject } from "../../core/json.js";

export type Fields = Record<string, unknown>;

export const fields = (value: unknown): Fields => (isObject(value) ? value : {});

export const objects = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isObject) : []);

/** Empty text counts as none: some providers give every call the id "". */
export const word = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

/** Undoes JSON encoding, which some instrumentations apply twice. What is not JSON stays as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return decoded(JSON.parse(value));
  } catch {
    return value;
  }
}

/** The same text for the same arguments, whatever their encoding and the order of their keys. */
export function canonical(args: unknown): string {
  return JSON.stringify(decoded(args) ?? null, (_, value: unknown) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}
