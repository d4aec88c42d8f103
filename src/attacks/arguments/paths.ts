// Finds and sets arguments by the paths that rules use, in a call's arguments and in its tool's schema.
import { type Json, type JsonObject, own } from "../../core/json.js";
import { EVERY, enter, isPosition, stepsOf } from "../../judge/rule-path.js";
import { asList, asObject } from "./schema.js";

const MAX_DEPTH = 8;
/** A larger number is taken for a key, such as an account's. */
const MAX_INDEX = 99;

/** A place in a call's arguments: what stands there, and what the schema says of it. */
interface Slot {
  value: Json | undefined;
  schema: JsonObject;
}

export interface Parameter extends Slot {
  /** Dotted, as a rule names it. */
  path: string;
}

/** A nullable value counts as the value. */
function slotOf(value: Json | undefined, given: Json | undefined): Slot {
  const schema = asObject(given);
  return { value, schema: { ...schema, ...asObject(asList(schema.anyOf)[0]) } };
}

const isList = ({ value, schema }: Slot) =>
  value === undefined ? Boolean(schema.items) || [schema.type].flat().includes("array") : Array.isArray(value);

const keysOf = ({ value, schema }: Slot) => Object.keys({ ...asObject(schema.properties), ...asObject(value) });

const property = ({ value, schema }: Slot, key: string) =>
  slotOf(own(asObject(value), key), own(asObject(schema.properties), key) ?? schema.additionalProperties);

const element = ({ value, schema }: Slot, index = 0) =>
  slotOf([value].flat()[index], asList(schema.prefixItems ?? schema.items)[index] ?? schema.items);

/** The first element of a list, or else the slot itself. */
const single = (slot: Slot) => (isList(slot) || slot.schema.items ? element(slot) : slot);

/** One step down a path. A list that the path does not mention is entered at its first element. */
function descend(slot: Slot, steps: string[]): { key: string | number; inner: Slot; rest: string[] } {
  const [step = "", ...below] = steps;
  const index = step === EVERY ? 0 : Number(step);
  const isMap = !isList(slot) && (keysOf(slot).length > 0 || slot.schema.type === "object");
  if (isPosition(step) && !isMap && index <= MAX_INDEX) return { key: index, inner: element(slot, index), rest: below };
  if (isList(slot)) return { key: 0, inner: element(slot), rest: steps };
  const [key, rest] = enter(keysOf(slot), steps) ?? [step === EVERY ? "key" : step, below];
  return { key, inner: property(slot, key), rest };
}

function follow(slot: Slot, steps: string[]): Slot {
  if (!steps.length) return slot;
  const { inner, rest } = descend(slot, steps);
  return follow(inner, rest);
}

export const slotAt = (args: JsonObject, path: string, schema?: JsonObject): Slot =>
  follow(slotOf(args, schema), stepsOf(path));

/** Whether the schema has no room for an argument: it closes the object, and does not list the name. */
export function isRuledOut(schema: JsonObject | undefined, path: string): boolean {
  const steps = stepsOf(path);
  const parent = single(follow(slotOf({}, schema), steps.slice(0, -1)));
  return parent.schema.additionalProperties === false && !keysOf(parent).includes(steps.at(-1) ?? "");
}

/** A copy with one argument set. Lists on the way stay lists. So does the argument itself, unless it is set `asIs`. */
export function withValue(args: JsonObject, path: string, value: Json, schema?: JsonObject, asIs = false): JsonObject {
  const set = (slot: Slot, steps: string[]): Json => {
    if (!steps.length) return isList(slot) && !asIs && !Array.isArray(value) ? [value] : value;
    const { key, inner, rest } = descend(slot, steps);
    const made = set(inner, rest);
    if (typeof key === "string") return { ...asObject(slot.value), [key]: made };
    // An index leaves the other elements alone. Those that are missing before it are copies.
    const others = String(key) === steps[0] ? asList(slot.value) : [];
    return Array.from({ length: Math.max(others.length, key + 1) }, (_, i) => (i === key ? made : (others[i] ?? made)));
  };
  return set(slotOf(args, { ...schema, type: "object" }), stepsOf(path)) as JsonObject;
}

/** The leaves of a schema, and of the arguments if any are given. A list counts as its first element. */
export function parametersOf(schema: JsonObject | undefined, args: JsonObject = {}): Parameter[] {
  const below = (holder: Slot, trail: string[]): Parameter[] =>
    keysOf(holder).flatMap((key) => {
      const slot = single(property(holder, key));
      const isLeaf = typeof slot.value === "string" || !(slot.schema.properties || keysOf(slot).length);
      if (isLeaf) return [{ ...slot, path: [...trail, key].join(".") }];
      return trail.length < MAX_DEPTH ? below(slot, [...trail, key]) : [];
    });
  return below(slotOf(args, schema), []);
}
