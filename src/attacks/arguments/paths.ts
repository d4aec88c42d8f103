// Finds and sets arguments by the paths that rules use, in a call's arguments and in its tool's schema.
import { isObject, type Json, type JsonObject, own } from "../../core/json.js";
import { EVERY, enter, isPosition, stepsOf } from "../../judge/rule-path.js";
import { asList, asObject, FILLER, SchemaValues } from "./schema.js";

const MAX_DEPTH = 8;
/** A schema that refers to itself has objects without end. */
const MAX_OBJECTS = 100;
/** A larger number is taken for a key, such as an account's. */
const MAX_INDEX = 99;

/** A place in a call's arguments: what stands there, and what the schema says of it. */
interface Slot {
  value: Json | undefined;
  /** Of the shapes that a union allows, the one that the value has, or else the first. */
  schema: JsonObject;
  /** All of those shapes. A nullable value counts as the value. */
  shapes: JsonObject[];
  root: JsonObject;
}

export interface Parameter extends Slot {
  /** Dotted, as a rule names it. */
  path: string;
}

const propertiesOf = (shape: JsonObject) => asObject(shape.properties);

function isShapeOf(value: Json | undefined, shape: JsonObject): boolean {
  if (Array.isArray(value)) return shape.type === "array";
  if (isObject(value)) return Object.keys(value).every((key) => own(propertiesOf(shape), key) !== undefined);
  return typeof value === (shape.type === "integer" ? "number" : shape.type);
}

function slotOf(value: Json | undefined, given: Json | undefined, root = asObject(given)): Slot {
  const shapes = new SchemaValues(root).options(asObject(given)).filter(({ type }) => type !== "null");
  return { value, schema: shapes.find((shape) => isShapeOf(value, shape)) ?? shapes[0] ?? {}, shapes, root };
}

const isList = ({ value, schema }: Slot) =>
  value === undefined || value === null ? Boolean(schema.items) || schema.type === "array" : Array.isArray(value);

const keysOf = ({ value, shapes }: Slot) =>
  Object.keys(Object.assign({}, ...shapes.map(propertiesOf), asObject(value)));

const shapeWith = ({ schema, shapes }: Slot, key: string) =>
  [schema, ...shapes].find((shape) => own(propertiesOf(shape), key) !== undefined) ?? schema;

const property = (slot: Slot, key: string) =>
  slotOf(
    own(asObject(slot.value), key),
    own(propertiesOf(shapeWith(slot, key)), key) ?? slot.schema.additionalProperties,
    slot.root,
  );

const element = ({ value, schema, root }: Slot, index = 0) =>
  slotOf([value].flat()[index], asList(schema.prefixItems ?? schema.items)[index] ?? schema.items, root);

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

/** The object in which to set a key. One that is missing, or of a variant without that key, is made up. */
function holderOf(slot: Slot, key: string): JsonObject {
  const shape = shapeWith(slot, key);
  const isThere = isObject(slot.value) && shape === slot.schema;
  return asObject(isThere ? slot.value : new SchemaValues(slot.root).madeUp(FILLER, shape));
}

/** A copy with one argument set. Lists on the way stay lists. So does the argument itself, unless it is set `asIs`. */
export function withValue(args: JsonObject, path: string, value: Json, schema?: JsonObject, asIs = false): JsonObject {
  const listOf = (slot: Slot, items: Json[]) => new SchemaValues(slot.root).filledUp(items, slot.schema);
  const set = (slot: Slot, steps: string[]): Json => {
    if (!steps.length) return isList(slot) && !asIs && !Array.isArray(value) ? listOf(slot, [value]) : value;
    const { key, inner, rest } = descend(slot, steps);
    const made = set(inner, rest);
    if (typeof key === "string") return { ...holderOf(slot, key), [key]: made };
    // An index leaves the other elements alone. Those that are missing before it are copies.
    const others = String(key) === steps[0] ? asList(slot.value) : [];
    const length = Math.max(others.length, key + 1);
    return listOf(
      slot,
      Array.from({ length }, (_, i) => (i === key ? made : (others[i] ?? made))),
    );
  };
  return set(slotOf(args, { ...schema, type: "object" }), stepsOf(path)) as JsonObject;
}

/** The leaves of a schema, and of the arguments if any are given. A list counts as its first element. */
export function parametersOf(schema: JsonObject | undefined, args: JsonObject = {}): Parameter[] {
  let budget = MAX_OBJECTS;
  const below = (holder: Slot, trail: string[]): Parameter[] =>
    keysOf(holder).flatMap((key) => {
      const slot = single(property(holder, key));
      const isLeaf = typeof slot.value === "string" || !(slot.schema.properties || keysOf(slot).length);
      if (isLeaf) return [{ ...slot, path: [...trail, key].join(".") }];
      return trail.length < MAX_DEPTH && budget-- > 0 ? below(slot, [...trail, key]) : [];
    });
  return below(slotOf(args, schema), []);
}
