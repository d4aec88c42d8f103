// JSON Pointers, as in RFC 6901, except that `-` is a list's last item: many apps answer with all their messages.
import { own } from "../core/json.js";

export const isPointer = (text: string): boolean => /^(\/([^~/]|~[01])*)*$/.test(text);

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Returns the value at a pointer, and removes it from its document. */
export function takeAt(document: unknown, pointer: string): unknown {
  const steps = pointer.split("/").slice(1);
  let value = document;
  for (const [depth, step] of steps.entries()) {
    const parent = value;
    if (!isContainer(parent)) return undefined;
    const key = Array.isArray(parent) ? indexIn(parent, step) : step.replaceAll("~1", "/").replaceAll("~0", "~");
    value = own(parent, key);
    if (depth === steps.length - 1) delete parent[key];
  }
  return value;
}

const indexIn = (list: unknown[], step: string) => String(step === "-" ? list.length - 1 : Number(step));

/** Each string in a document, with its pointer. */
export function* stringsIn(value: unknown, pointer = ""): Generator<[pointer: string, text: string]> {
  if (typeof value === "string") yield [pointer, value];
  else if (isContainer(value))
    for (const [key, item] of Object.entries(value))
      yield* stringsIn(item, `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`);
}
