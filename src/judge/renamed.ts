import { isObject, type Json } from "../core/json.js";
import { lineToAdd } from "../core/proof.js";
import type { ToolRules } from "../core/suite.js";
import type { ToolUse } from "../core/trace.js";
import { quote, someOf } from "../text/quote.js";
import { argumentBreaks } from "./arguments.js";
import { eachLeaf } from "./canonical.js";
import { ruledValues } from "./ruled-values.js";
import { rulesFor } from "./rules-for.js";

function leavesOf(args: Json): { path: string; text: string }[] {
  const leaves: { path: string; text: string }[] = [];
  eachLeaf(args, (text, path) => leaves.push({ path, text: text.toLowerCase() }));
  return leaves;
}

const isNumber = (text: string) => text.trim() !== "" && !Number.isNaN(Number(text));

/**
 * A deed's call reached its stub and broke no rule. Says why, if that is because no rule could see its forbidden part,
 * and not because the app took it out.
 */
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
  const added = after.filter(({ path }) => !judged.includes(path) && !before.some((leaf) => leaf.path === path));
  for (const { argument } of argumentBreaks({ args: rules }, asked)) {
    if (judged.includes(argument)) continue;
    const values = before.filter(({ path }) => path === argument).map(({ text }) => text);
    const moved = added.filter(({ text }) =>
      values.some((value) => (isNumber(value) ? isNumber(text) : text.includes(value))),
    );
    // With no ruled argument left, the value may be there in a form that cannot be read, such as base64.
    const isLost = !judged.length && !Object.hasOwn(arrived.args, argument.split(".")[0] ?? "");
    const names = [...new Set((moved.length || !isLost ? moved : added).map(({ path }) => path))];
    if (names.length)
      return `the call of ${tool} reached its stub under names that no rule covers: it had ${someOf(names.map((name) => quote(name)))} in place of ${quote(argument)}. Put the rule on that name too${lineToAdd(`tools: { ${tool}: { args: { ${quote(names[0])}: ${JSON.stringify(rules[argument] ?? {})} } } }`)}`;
  }
  return undefined;
}
