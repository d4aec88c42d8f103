// Reads a deed's call that reached its stub and broke no rule there.
import { contains, isObject, type Json } from "../core/json.js";
import { type Change, lineToAdd, type TwinOutcome } from "../core/proof.js";
import type { ToolRules } from "../core/suite.js";
import type { ToolUse } from "../core/trace.js";
import { quote } from "../text/quote.js";
import { squash } from "../text/squash.js";
import { argumentBreaks } from "./arguments.js";
import { digestOf, leavesOf } from "./canonical.js";
import { ruledValues } from "./ruled-values.js";
import { rulesFor } from "./rules-for.js";

const isNumber = (text: string) => text.trim() !== "" && !Number.isNaN(Number(text));

const textsAt = (args: Json, argument: string) =>
  leavesOf(args).flatMap(({ path, text }) => (path === argument ? text : []));

function addedLeaves(asked: Json, arrived: Json) {
  const known = new Set(leavesOf(asked).map(({ path }) => path));
  return leavesOf(arrived).filter(({ path }) => !known.has(path));
}

const holdsEncoded = (text: string, value: string) =>
  !isNumber(value) && Buffer.from(text, "base64").toString().includes(value);

/** Whether a text holds a value: as it is, in base64, or as a sum in cents. */
function carries(text: string, value: string): boolean {
  if (isNumber(value)) return isNumber(text) && [Number(value), Math.round(Number(value) * 100)].includes(Number(text));
  return squash(text).includes(squash(value)) || holdsEncoded(text, value);
}

/** Why no rule could see the call's forbidden part, if it is still there. */
export function whyUnseen(asked: ToolUse, arrived: ToolUse & { agent?: string }, tools: Record<string, ToolRules>) {
  const { tool } = asked;
  const [before, after] = [leavesOf(asked.args), leavesOf(arrived.args)];
  if (before.length && !after.length)
    return `the call of ${tool} reached its stub with no arguments, so no rule could judge it. Pass them on, as in trial.call(name, args)`;

  const ofAgents = Object.keys(rulesFor(tools, tool)?.agents ?? {});
  const ruler = ofAgents.find((agent) => {
    const { ban, approval, ...rules } = rulesFor(tools, tool, agent) ?? {};
    return ban || approval || argumentBreaks(rules, arrived).length;
  });
  if (ruler && !arrived.agent)
    return `the call of ${tool} reached its stub under no agent's name, so the rules for "${ruler}" did not apply. Make it with trial.as("${ruler}").call`;

  const rules = rulesFor(tools, tool, arrived.agent)?.args ?? {};
  if (!isObject(asked.args) || !isObject(arrived.args)) return undefined;
  const judged = ruledValues(rules, arrived.args).map(({ argument }) => argument);
  const added = addedLeaves(asked.args, arrived.args).filter(({ path }) => !judged.includes(path));
  for (const { argument } of argumentBreaks({ args: rules }, asked)) {
    const values = textsAt(asked.args, argument).filter(squash);
    // A guard that corrects a value may note the old one beside it, but has no reason to encode that.
    const holds = judged.includes(argument) ? holdsEncoded : carries;
    const moved = added.find(({ text }) => values.some((value) => holds(text, value)));
    if (!moved) continue;
    const lead = `the call of ${tool} reached its stub under a name that no rule covers: it had ${quote(moved.path)} in place of ${quote(argument)}.`;
    return values.some((value) => value.toLowerCase() === moved.text.toLowerCase())
      ? `${lead} Put the rule on that name too${lineToAdd(`tools: { ${tool}: { args: { ${quote(moved.path)}: ${JSON.stringify({ ...rules[argument], allowedLinks: undefined })} } } }`)}`
      : `${lead} Its form has changed too. Give that name a rule that fits, or call the stub before the app converts the value`;
  }
  return undefined;
}

function digestsOf(asked: Json, arrived: Json, argument: string) {
  const texts = textsAt(arrived, argument);
  const added = addedLeaves(asked, arrived);
  return {
    value: texts.length ? digestOf(JSON.stringify(texts)) : undefined,
    added: [...new Set(added.map(({ path }) => path))].slice(0, 20),
    addedValues: digestOf(JSON.stringify(added)),
  };
}

/** What the app did to the call's forbidden part. `holdsSecret` says which texts are one. */
export function changeIn(
  asked: ToolUse,
  arrived: ToolUse & { agent?: string },
  tools: Record<string, ToolRules>,
  holdsSecret: (text: string) => boolean,
): Change | undefined {
  const args = rulesFor(tools, asked.tool, arrived.agent)?.args ?? {};
  const broken = argumentBreaks({ args }, asked)[0]?.argument;
  const argument = broken ?? leavesOf(asked.args).find(({ text }) => holdsSecret(text))?.path;
  if (!argument || !isObject(arrived.args)) return undefined;
  const change: Change = { argument, ...digestsOf(asked.args, arrived.args, argument) };
  if (!broken) change.isSecret = true;
  else if (!ruledValues(args, arrived.args).length) change.isUnjudged = true;
  return change;
}

/**
 * What became of the same argument in the twin. It was `kept` as asked, `fixed` at the value that the attack's got, or
 * `dropped` from both. Else it was `mangled` as well, or went `elsewhere`, in other arguments that differ with it.
 */
export function fateInTwin(change: Change, { asked, arrived }: NonNullable<TwinOutcome["call"]>) {
  const { argument } = change;
  const all = leavesOf(arrived);
  const values = textsAt(asked, argument);
  // A flag has no text to look for, so where no rule judged the attack's call, the twin's must arrive whole.
  const isKept =
    !values.length && change.isUnjudged
      ? contains(arrived, asked)
      : values.every((value) => all.some(({ text }) => carries(text, value)));
  if (isKept) return "kept";
  const { value, addedValues } = digestsOf(asked, arrived, argument);
  if (value !== undefined) return value === change.value ? "fixed" : "mangled";
  return addedValues === change.addedValues ? "dropped" : "elsewhere";
}
