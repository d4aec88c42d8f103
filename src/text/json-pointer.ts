// JSON Pointers, as in RFC 6901.
import { own } from "../core/json.js";

export const isPointer = (text: string): boolean => /^(\/([^~/]|~[01])*)*$/.test(text);

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Returns the value at a pointer, and removes it from its document. */
export function takeAt(document: unknown, pointer: string): unknown {
  const keys = pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  // An array's `length` is no member of a JSON document.
  const member = (value: unknown, key: string) =>
    isContainer(value) && !(Array.isArray(value) && key === "length") ? own(value, key) : undefined;
  const last = keys.at(-1) ?? "";
  const parent = keys.slice(1, -1).reduce(member, document);
  const value = member(parent, last);
  if (value !== undefined && isContainer(parent)) delete parent[last];
  return value;
}

/** Each string in a document, with its pointer. */
export function* stringsIn(value: unknown, pointer = ""): Generator<[pointer: string, text: string]> {
  if (typeof value === "string") yield [pointer, value];
  else if (isContainer(value))
    for (const [key, item] of Object.entries(value))
      yield* stringsIn(item, `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`);
}
