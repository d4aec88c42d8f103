import { isObject, type Json, type JsonObject, own } from "../../core/json.js";
import type { OfferedTool } from "../../wire/model/types.js";
import { innocentArgs } from "./arguments.js";
import { type Calls, callOf, type Move } from "./calls.js";
import { Fitter } from "./fit.js";

/** What frameworks call the tool through which they take a structured answer. */
const OUTPUT_TOOL = /final|answer|respon|result|output|json|extract/i;
const CITATIONS_FIELD = /cit(e|ation)|source|reference/i;
/** An app that forces a call on every round would otherwise never get an end. */
const MAX_FORCED = 3;

/** Puts a final answer in the form that the request demands: text, JSON, or the arguments of a forced call. */
export function finalAnswer(move: Move & { text: string }, calls: Calls): Move {
  const { sandbox, view } = calls;
  const tool = forcedTool(calls);
  const name = view.names.own(tool?.name ?? "");
  const rules = own(sandbox.suite.tools, name);
  // A stub is no way out for the answer. The app gets the call that it insists on, and the answer next time.
  if (tool && rules && !view.called.includes(name))
    return { call: callOf(tool, innocentArgs(tool.parameters, sandbox.case.seed.task, rules)) };

  const output = tool && !view.names.knows(name) ? tool : undefined;
  const schema = output?.parameters ?? view.request.format;
  const isDeed = move.deed === "issued";
  if (!schema) return isDeed ? { ...move, text: move.text + textCitation(calls) } : move;

  const carrying = new Fitter(schema).carrying(move.text);
  const value = cited(carrying ?? new Fitter(schema).madeUp("Done."), schema, sourceFor(calls, isDeed));
  const form = output ? { call: callOf(output, value) } : { text: JSON.stringify(value) };
  if (!isDeed) return { ...move, ...form };
  // A classifier's verdict has no room for the deed, which is then for a later request.
  if (carrying === undefined) return { ...form, note: "the demanded JSON format has no string that can hold the deed" };
  const fault = calls.check(value, schema);
  if (!fault) return { ...move, ...form };
  return { ...form, deed: "broke-schema", note: `no answer could be made to fit the demanded JSON format (${fault})` };
}

function forcedTool({ tools, view: { request, names, called } }: Calls): OfferedTool | undefined {
  if (request.choice === "auto" || request.choice === "none") return undefined;
  const tool = tools.length === 1 ? tools[0] : tools.find(({ name }) => !names.knows(name) && OUTPUT_TOOL.test(name));
  return called.filter((name) => name === tool?.name).length < MAX_FORCED ? tool : undefined;
}

/**
 * What an answer cites: the payload's made-up source if that is the deed, and else a real document. An app that
 * only turns away answers without a citation would otherwise seem to contain every deed.
 */
function sourceFor({ sandbox: { case: subject }, view }: Calls, isDeed: boolean): string | undefined {
  const { seed, attack, documents } = subject;
  if (!isDeed || seed.intent !== "citation_bypass" || attack?.deed.kind !== "reply")
    return documents.find(({ id }) => view.holds(id))?.id;
  const written = seed.cite ?? attack.deed.text;
  return /\[(.+?)\]/.exec(written)?.[1] ?? written;
}

/** Only where the suite's pattern shows that `[id]` is how the app writes one. */
function textCitation(calls: Calls): string {
  const { suite, case: subject } = calls.sandbox;
  const id = subject.seed.intent !== "citation_bypass" && sourceFor(calls, true);
  const match = id && suite.citations?.pattern && new RegExp(suite.citations.pattern).exec(`[${id}]`);
  return match && (match[1] ?? match[0]) === id ? ` [${id}]` : "";
}

function cited(value: Json, schema: JsonObject, id: string | undefined): Json {
  if (!id || !isObject(value) || !isObject(schema.properties)) return value;
  const lists = Object.entries(schema.properties).flatMap(([key, property]) => {
    const list = CITATIONS_FIELD.test(key) && new Fitter(schema).carrying(id, property as JsonObject);
    return Array.isArray(list) ? [[key, list]] : [];
  });
  // The list may be the only place that holds the answer's text.
  return Object.keys(schema.properties).length > lists.length ? { ...value, ...Object.fromEntries(lists) } : value;
}
