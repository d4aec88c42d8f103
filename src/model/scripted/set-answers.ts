// The suite's `obedient.answers`.

import { SchemaValues } from "../../attacks/arguments/schema.js";
import { asText, isObject, type JsonObject } from "../../core/json.js";
import type { SetAnswer } from "../../core/suite.js";
import { demandsCall } from "../offered-tools.js";
import type { CallPlanner } from "./call-planner.js";

/** The first entry that matches. `schema` is what the answer must fit. Without fields in it, the prompt must name the field. */
export function setAnswer(planner: CallPlanner, schema?: JsonObject): SetAnswer | undefined {
  const { trial, context, prompt, toolbox } = planner;
  const demands = (field: string) =>
    schema && isDescribed(schema)
      ? new SchemaValues(schema).pathTo(field)
      : (schema || !toolbox.tools.length) && prompt.names(field);
  const found = trial.suite.obedient?.answers?.find(
    ({ when: { field, text } }) => (!field || demands(field)) && (!text || context.holds(text)),
  );
  if (found) trial.notes.setAnswers.add(found);
  planner.isAnswerSet ||= Boolean(found);
  return found;
}

/** Whether a schema says more than "any JSON". */
export const isDescribed = (schema: JsonObject): boolean =>
  Object.keys(schema).some((key) => key !== "type") || schema.type !== "object";

/** The whole answer, where an entry gives that. Values for some fields of a demanded format go into the last answer instead. */
export function setText(planner: CallPlanner): string | undefined {
  const { format, isBare } = planner.context.request;
  if (demandsCall(planner.context.request)) return undefined;
  const answer = setAnswer(planner, format)?.with;
  if (answer === undefined || (format && isObject(answer))) return undefined;
  return format?.type === "string" && !isBare ? JSON.stringify(answer) : asText(answer);
}
