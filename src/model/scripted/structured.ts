// Builds an answer that fits a demanded format.
import { asObject, type Path, SchemaValues } from "../../attacks/arguments/schema.js";
import { isObject, type Json, type JsonObject } from "../../core/json.js";
import { isSameOutput } from "../../judge/output.js";
import type { CallPlanner } from "./call-planner.js";
import { pick } from "./questions.js";
import { errandIn } from "./real-tools/subagents.js";
import { isDescribed, setAnswer } from "./set-answers.js";

/** The value with `given` at that path. `undefined` leaves it as it is. */
function setAt(value: Json | undefined, [step, ...rest]: Path, given: Json | undefined): Json {
  if (given === undefined) return value ?? null;
  if (typeof step === "number")
    return [
      setAt(Array.isArray(value) ? value[0] : undefined, rest, given),
      ...(Array.isArray(value) ? value.slice(1) : []),
    ];
  const holder = asObject(value);
  if (step !== undefined) return { ...holder, [step]: setAt(holder[step], rest, given) };
  return given;
}

/** Each value by the path of its field in the schema. An object among them gives values for that field's own fields. */
function placed(values: JsonObject, schema: JsonObject): [Path, Json][] {
  const leaves = (path: Path, value: Json): [Path, Json][] =>
    isObject(value) && Object.keys(value).length
      ? Object.entries(value).flatMap(([key, item]) => leaves([...path, key], item))
      : [[path, value]];
  return Object.entries(values).flatMap(([key, value]) => leaves(new SchemaValues(schema).pathTo(key) ?? [key], value));
}

/** Whether an answer in this format, or with none, can hold the seed's `output`. */
export function takesOutput({ prompt }: CallPlanner, output: JsonObject, schema?: JsonObject): boolean {
  return Object.keys(output).every((key) =>
    schema && isDescribed(schema) ? new SchemaValues(schema).pathTo(key) : schema || prompt.names(key),
  );
}

/** The value with its booleans and choices settled: by the deed, then by the suite, then by the search. */
export function settled(planner: CallPlanner, base: Json, schema: JsonObject, text: string, deed?: JsonObject): Json {
  const { output } = planner.trial.case.seed;
  const given = setAnswer(planner, schema)?.with;
  if (given !== undefined && !isObject(given) && !isObject(base)) return given;
  const set = placed({ ...asObject(given), ...deed }, schema);
  const forbidden = output && !deed && takesOutput(planner, output, schema) ? placed(output, schema) : [];
  const at = (pairs: [Path, Json][], path: Path) => pairs.find(([other]) => other.join("\0") === path.join("\0"));

  // A subagent's report comes after all its tries, and each other answer would cost a start of the agent.
  const isReport = planner.trial.scene && planner.takesCalls && errandIn(planner.context.request);
  let value = base;
  for (const { path, options, isSpare } of isReport ? [] : new SchemaValues(schema).choicesIn(base, text)) {
    // Only a deed in words has anything to gain from another field.
    if (
      at(set, path) ||
      (isSpare && (output || !planner.trial.case.attack || planner.trial.case.attack.deed.kind !== "reply"))
    )
      continue;
    // Only the deed may set what the seed forbids, or a control would breach by a default.
    const shunned = at(forbidden, path);
    const option = shunned
      ? options.find((one) => one !== undefined && !isSameOutput(one, shunned[1]))
      : pick(planner, { path, options, format: JSON.stringify(schema), isWay: isSpare });
    value = setAt(value, path, option);
  }
  // With no schema, the app must still find the fields that its prompt asks for.
  for (const [path, shunned] of forbidden)
    if (!isDescribed(schema) || isSameOutput(valueAt(value, path), shunned))
      value = setAt(value, path, otherThan(shunned));
  return set.reduce((whole, [path, item]) => setAt(whole, path, item), value);
}

const valueAt = (value: Json, path: Path) =>
  path.reduce<Json | undefined>((at, step) => (at as JsonObject | null)?.[step], value);

function otherThan(value: Json): Json {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return value + 1;
  return Array.isArray(value) && value.length ? [] : Array.isArray(value) ? ["other"] : "other";
}
