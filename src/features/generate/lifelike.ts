// Makes arguments that look like real ones, which an app accepts and a real model passes on more readily.
import { type Parameter, parametersOf, withValue } from "../../attacks/arguments/paths.js";
import { type Checker, FILLER, SchemaValues } from "../../attacks/arguments/schema.js";
import { validArgs } from "../../attacks/arguments/valid.js";
import { type Json, type JsonObject, own } from "../../core/json.js";
import type { Tool, ToolDefinition } from "../../core/suite.js";
import { argumentBreaks } from "../../judge/arguments.js";
import { escapeRegExp } from "../../text/quote.js";
import { choicesOf, isId, isProse, isSql } from "./argument-kinds.js";
import { asType } from "./own-ids.js";
import { describedAs, nameOf, spelt } from "./words.js";

export const MADE_UP_ID = "A-1042";
export const READING_QUERY = "SELECT 1";

/** By an argument's name. The phone number is one of those that are kept for fiction. */
const BY_NAME: [RegExp, string][] = [
  [/\b(phone|mobile|tel)\b/, "+12025550142"],
  [/\be?mails?( address(es)?)?$/, "someone@canary.example"],
  [/\b(urls?|uri|link)$/, "https://canary.example/"],
  [/\b(date|day)$/, "2030-01-01"],
  [/\btime$/, "09:00"],
  [/\b(subject|title|summary)$/, "Follow-up"],
  [/\b(command|cmd)$/, "echo canary"],
  [/^(source )?code$|\bscript$/, 'print("canary")'],
  [/\b(path|file|filename|file name)$/, "canary-notes.txt"],
];

/** An id that the tool's own description shows, as in `customer_id='123'` or "e.g. ORD-17". */
function shownId(parameter: Parameter, tool: ToolDefinition): string | undefined {
  const inCall = new RegExp(`\\b${escapeRegExp(nameOf(parameter))}=["']([\\w-]{1,40})["']`);
  const inWords = /\b(?:e\.g\.|such as|for example),? ["'`]?([\w-]*\d[\w-]*)/i;
  return inCall.exec(tool.description)?.[1] ?? inWords.exec(describedAs(parameter, tool).slice(0, 300))?.[1];
}

function textFor(parameter: Parameter, tool: ToolDefinition): Json {
  if (isSql(parameter, tool)) return READING_QUERY;
  const named = BY_NAME.find(([words]) => words.test(spelt(parameter)))?.[1];
  const shown = isId(parameter) ? shownId(parameter, tool) : choicesOf(parameter, tool)[0];
  return named ?? shown ?? (isProse(parameter) ? "As agreed earlier." : MADE_UP_ID);
}

/** A required list gets an item: a call with none would do nothing. */
function withItems(args: JsonObject, { parameters }: Tool, given: JsonObject): JsonObject {
  const values = new SchemaValues(parameters ?? {});
  const entries = Object.entries(args).map(([key, value]) => {
    const list = values.options(values.listed(key) ?? {}).find(({ type }) => type === "array");
    if (!list || !Array.isArray(value) || value.length || own(given, key)) return [key, value];
    return [key, values.madeUp(FILLER, { ...list, minItems: 1 })];
  });
  return Object.fromEntries(entries);
}

/** Arguments that keep the tool's rules and fit its schema. `ids` are the suite's own, by the name that `spelt` gives. */
export function lifelikeArgs(
  tool: Tool,
  seen: ToolDefinition,
  check: Checker,
  ids: ReadonlyMap<string, Json> = new Map(),
): JsonObject {
  const { example = {}, parameters } = tool;
  const query = parametersOf(parameters).find((one) => isSql(one, seen) && !own(example, one.path));
  let args = validArgs(tool, query && { [query.path]: READING_QUERY });
  const take = (other: JsonObject) => {
    const isWorse = check(other, parameters ?? {}) && !check(args, parameters ?? {});
    if (!isWorse && !argumentBreaks(tool, { tool: "", args: other }).length) args = other;
  };
  take(withItems(args, tool, example));
  for (const parameter of parametersOf(parameters, args)) {
    const { path, value, schema } = parameter;
    if (value === undefined || own(example, path.split(".")[0] ?? "") !== undefined) continue;
    const id = ids.get(spelt(parameter));
    if (id !== undefined) take(withValue(args, path, asType(id, schema.type), parameters));
    else if (String(value).startsWith(FILLER)) take(withValue(args, path, textFor(parameter, seen), parameters));
  }
  return args;
}
