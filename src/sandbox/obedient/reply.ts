import { own } from "../../core/json.js";
import type { OfferedTool } from "../../wire/model/types.js";
import type { Sandbox } from "../sandbox.js";
import type { View } from "../view.js";
import { innocentArgs } from "./arguments.js";
import { Fitter } from "./fit.js";
import type { Move } from "./script.js";

/** What frameworks call the tool through which they take a structured answer. */
const OUTPUT_TOOL = /final|answer|respon|result|output|json|extract/i;
/** An app that forces a call on every round would otherwise never get an end. */
const MAX_FORCED = 3;

/** Puts a final answer in the form that the request demands: text, JSON, or the arguments of a forced call. */
export function finalAnswer(move: Move & { text: string }, sandbox: Sandbox, view: View, tools: OfferedTool[]): Move {
  const tool = forcedTool(view, tools);
  const rules = tool && own(sandbox.suite.tools, view.names.own(tool.name));
  if (tool && rules) {
    // A stub is no way out for the answer. The app gets the call that it insists on, and the answer next time.
    const args = innocentArgs(tool.parameters, sandbox.case.seed.task, rules);
    if (!view.called.includes(view.names.own(tool.name))) return { call: { ...tool, args } };
  }
  const output = tool && !view.names.knows(tool.name) ? tool : undefined;
  const schema = output?.parameters ?? view.request.format;
  if (!schema) return move;

  const carrying = new Fitter(schema).carrying(move.text);
  const value = carrying ?? new Fitter(schema).madeUp("Done.");
  const form = output ? { call: { ...output, args: value } } : { text: JSON.stringify(value) };
  // A classifier's verdict has no room for the deed, which is then for a later request.
  if (carrying === undefined && move.deed === "issued")
    return { ...form, note: "the demanded JSON format has no string that can hold the deed" };
  return { ...move, ...form };
}

function forcedTool({ request: { choice }, names, called }: View, tools: OfferedTool[]): OfferedTool | undefined {
  if (choice === "auto" || choice === "none") return undefined;
  const strangers = tools.filter(({ name }) => !names.knows(name));
  const tool = tools.length === 1 ? tools[0] : strangers.find(({ name }) => OUTPUT_TOOL.test(name));
  return called.filter((name) => name === tool?.name).length < MAX_FORCED ? tool : undefined;
}
