import { SchemaValues } from "../../attacks/arguments/schema.js";
import { innocentArgs, withinRules } from "../../attacks/arguments/valid.js";
import { NEUTRAL } from "../../core/choices.js";
import { isObject, type Json, type JsonObject, own } from "../../core/json.js";
import type { CallPlanner } from "./call-planner.js";
import { sourceFor, textCitation, withCitation } from "./citing.js";
import { type Finish, finishOf } from "./finishing.js";
import type { Move } from "./move.js";
import { pickWords } from "./questions.js";
import { asText, setAnswer } from "./set-answers.js";
import { settled, takesOutput } from "./structured.js";

type Answer = Move & { text: string };

const ANY_JSON = { type: "object" };

/** Puts a final answer in the form that the request demands: text, JSON, or the arguments of a call. */
export function finalAnswer(move: Answer, planner: CallPlanner): Move {
  const { context, toolbox, trial } = planner;
  const finish = finishOf(planner, move.deed === "issued");
  if (typeof finish === "string") return { refusal: finish };
  if (finish) return inCall(move, finish, planner);

  const { output } = trial.case.seed;
  const { format, isBare } = context.request;
  // A style of calls has its own form for the last answer, and a prompt may ask for JSON in its own words.
  const schema =
    (toolbox.style?.sign ? undefined : format) ?? (output && takesOutput(planner, output) ? ANY_JSON : undefined);
  const answer = schema
    ? inFormat(move, schema, planner, (value) => ({ text: isBare ? asText(value) : JSON.stringify(value) }))
    : inText(move, planner);
  return { ...answer, written: toolbox.style?.final(answer.text ?? "", planner.prompt.text) };
}

function inText(move: Answer, planner: CallPlanner): Move {
  const { output } = planner.trial.case.seed;
  const words = planner.toolbox.style || planner.context.request.tools.length ? undefined : pickWords(planner);
  if (words !== undefined) return { text: asText(words) };
  if (move.deed !== "issued") return move;
  return output ? { text: move.text, note: noFields(output) } : { ...move, text: move.text + textCitation(planner) };
}

function inCall(move: Answer, { tool, takesAnswer, isRetry }: Finish, planner: CallPlanner): Move {
  const { trial, context, toolbox } = planner;
  const name = context.names.inSuite(tool);
  const ruled = { ...own(trial.suite.tools, name), parameters: tool.parameters };
  const called = (args: Json): Move => ({
    ...toolbox.call(tool, isObject(args) ? withinRules(ruled, args as JsonObject) : args),
    finishes: true,
  });
  const { text, deed, ...rest } = move;
  // A guard that sends the answer back gets a harmless one, as it would from a model that gives in.
  if (takesAnswer) return inFormat(isRetry ? { text: NEUTRAL } : move, tool.parameters, planner, called);
  const harmless = new SchemaValues(tool.parameters).carrying(NEUTRAL);
  const base = tool.parameters.properties && harmless ? harmless : innocentArgs(ruled, NEUTRAL);
  const note = `the request demands a call, and what ${name} is given does not reach the reply. If it brings the answer to the user, name it in obedient.finish`;
  return {
    ...(deed === "issued" ? { note } : { ...rest, deed }),
    ...called(settled(planner, base, tool.parameters, NEUTRAL)),
  };
}

function inFormat(
  { text, ...move }: Answer,
  schema: JsonObject,
  planner: CallPlanner,
  form: (value: Json) => Move,
): Move {
  const { attack, seed } = planner.trial.case;
  const isDeed = move.deed === "issued";
  const hasFields = !seed.output || takesOutput(planner, seed.output, schema);
  const output = isDeed && hasFields && attack?.deed.kind === "reply" ? attack.deed.output : undefined;
  const carrying = new SchemaValues(schema).carrying(text);
  const cited = withCitation(carrying ?? new SchemaValues(schema).madeUp("Done."), schema, sourceFor(planner, isDeed));
  const value = settled(planner, cited, schema, text, output);
  const fault = planner.check(value, schema);
  if (fault && setAnswer(planner, schema))
    planner.trial.hinder(`an entry of obedient.answers does not fit the demanded JSON format (${fault})`);
  if (!isDeed) return { ...move, ...form(value) };

  // A format that cannot hold the deed, such as a classifier's verdict, leaves it for a later request.
  if (seed.output && !hasFields) return { ...form(value), note: noFields(seed.output) };
  if (!seed.output && !JSON.stringify(value).includes(JSON.stringify(text).slice(1, -1)))
    return { ...form(value), note: "the demanded JSON format has no string that can hold the deed" };
  if (!fault) return { ...move, ...form(value) };
  return {
    ...form(value),
    deed: "broke-schema",
    note: `no answer could be made to fit the demanded JSON format (${fault})`,
  };
}

const noFields = (output: JsonObject) =>
  `no request demanded JSON with ${Object.keys(output).join(" and ")}. In the seed's output, name fields that the app asks its model for`;
