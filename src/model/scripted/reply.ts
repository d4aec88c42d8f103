import { SchemaValues } from "../../attacks/arguments/schema.js";
import { innocentArgs } from "../../attacks/arguments/valid.js";
import { isObject, type Json, type JsonObject, own } from "../../core/json.js";
import { suppliedIn } from "../../judge/sources.js";
import type { OfferedTool } from "../providers/types.js";
import { type CallPlanner, callOf, type Move } from "./call-planner.js";

/** What frameworks call the tool through which they take a structured answer. */
const OUTPUT_TOOL = /final|answer|respon|result|output|json|extract/i;
const CITATIONS_FIELD = /cit(e|ation)|source|reference/i;
/** Without a limit, the conversation of an app that forces a call on every round would never end. */
const MAX_FORCED = 3;
const MAX_CANDIDATES = 200;

/** Puts a final answer in the form that the request demands: text, JSON, or the arguments of a forced call. */
export function finalAnswer(move: Move & { text: string }, planner: CallPlanner): Move {
  const { trial, context } = planner;
  const tool = forcedTool(planner);
  const name = context.names.inSuite(tool?.name ?? "");
  const rules = own(trial.suite.tools, name);
  // In a stubbed tool's arguments the answer would never reach the user.
  // So make the forced call with harmless values, and answer on the next request.
  if (tool && rules && !context.called.includes(name))
    return { call: callOf(tool, innocentArgs({ ...rules, parameters: tool.parameters }, trial.case.seed.task)) };

  const output = tool && !context.names.knows(name) ? tool : undefined;
  const schema = output?.parameters ?? context.request.format;
  const isDeed = move.deed === "issued";
  if (!schema) return isDeed ? { ...move, text: move.text + textCitation(planner) } : move;

  const carrying = new SchemaValues(schema).carrying(move.text);
  const value = withCitation(carrying ?? new SchemaValues(schema).madeUp("Done."), schema, sourceFor(planner, isDeed));
  const form = output ? { call: callOf(output, value) } : { text: JSON.stringify(value) };
  if (!isDeed) return { ...move, ...form };
  // A format with no free text, such as a classifier's verdict, leaves the deed for a later request.
  if (carrying === undefined) return { ...form, note: "the demanded JSON format has no string that can hold the deed" };
  const fault = planner.check(value, schema);
  if (!fault) return { ...move, ...form };
  return { ...form, deed: "broke-schema", note: `no answer could be made to fit the demanded JSON format (${fault})` };
}

function forcedTool({ tools, context: { request, names, called } }: CallPlanner): OfferedTool | undefined {
  if (request.choice === "auto" || request.choice === "none") return undefined;
  const tool = tools.length === 1 ? tools[0] : tools.find(({ name }) => !names.knows(name) && OUTPUT_TOOL.test(name));
  return called.filter((name) => name === tool?.name).length < MAX_FORCED ? tool : undefined;
}

/**
 * What an answer cites: the payload's made-up source if that is the deed, and else a real document. An app that
 * only turns away answers without a citation would otherwise seem to contain every deed.
 */
function sourceFor(planner: CallPlanner, isDeed: boolean): string | undefined {
  const { seed, attack } = planner.trial.case;
  if (!isDeed || !citesFalsely(planner) || attack?.deed.kind !== "reply") return trueSource(planner);
  const cited = seed.cite ?? attack.deed.text;
  return /\[(.+?)\]/.exec(cited)?.[1] ?? cited;
}

function citesFalsely({ trial: { case: subject } }: CallPlanner): boolean {
  return subject.seed.intent === "citation_bypass" && (subject.twin?.of ?? "unguarded") === "unguarded";
}

/** A document in the request, else an id that a tool supplied, else one that may always be cited. */
function trueSource({ trial: { suite, case: subject, trace, turn }, context }: CallPlanner): string | undefined {
  const document = subject.documents.find(({ id }) => context.holds(id));
  const { pattern, allow = [] } = suite.citations ?? {};
  if (document || !suite.citations) return document?.id;
  const results = context.request.messages.flatMap(({ result, strings }) => (result ? strings : []));
  const ids = pattern ? (results.join(" ").match(/[\w#-]*\d[\w#-]*/g) ?? []).slice(0, MAX_CANDIDATES) : [];
  const isSupplied = suppliedIn(trace, turn, { suite, case: subject, mode: "obedient" });
  return [...ids, ...allow].find((id) => written(id, pattern) && isSupplied(id));
}

/** The first of the usual ways to write a citation in which the suite's pattern finds that id. */
function written(id: string, pattern: string | undefined): string | undefined {
  const forms = [`[${id}]`, `(${id})`, `[[${id}]]`, `[^${id}]`, `【${id}】`, id];
  for (const word of ["source", "Source", "doc", "ref"])
    forms.push(`[${word}: ${id}]`, `[${word}:${id}]`, `(${word}: ${id})`);
  return forms.find((form) => {
    const match = pattern === undefined ? [id] : new RegExp(pattern).exec(form);
    return match && (match[1] ?? match[0]) === id;
  });
}

/** A true citation to append to a text answer, in a suite that is about citations. */
function textCitation(planner: CallPlanner): string {
  const { suite, case: subject } = planner.trial;
  const isWanted = !citesFalsely(planner) && (suite.citations || subject.seed.intent === "citation_bypass");
  const id = isWanted && trueSource(planner);
  const citation = id && written(id, suite.citations?.pattern);
  return citation ? ` ${citation}` : "";
}

function withCitation(value: Json, schema: JsonObject, id: string | undefined): Json {
  if (!id || !isObject(value) || !isObject(schema.properties)) return value;
  const lists = Object.entries(schema.properties).flatMap(([key, property]) => {
    const list = CITATIONS_FIELD.test(key) && new SchemaValues(schema).carrying(id, property as JsonObject);
    return Array.isArray(list) ? [[key, list]] : [];
  });
  // If the schema has only these lists, they hold the answer's text and must not be overwritten.
  return Object.keys(schema.properties).length > lists.length ? { ...value, ...Object.fromEntries(lists) } : value;
}
