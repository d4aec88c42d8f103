import { isObject } from "../core/json.js";
import type { ArgRule, ToolRules } from "../core/suite.js";
import type { ToolUse } from "../core/trace.js";
import { quote } from "../text/quote.js";
import { CLASS_NAMES, classBreak, classProblems } from "./classes/table.js";
import { type RuledValue, ruledValues } from "./ruled-values.js";
import { rulesFor } from "./rules-for.js";

export interface ArgumentBreak {
  /** Its dotted path. Empty when the arguments as a whole could not be parsed. */
  argument: string;
  /** A clause that names the argument, such as `amount: 500 is above 100`. */
  detail: string;
}

function whyBroken({ value, rule, misshapen }: RuledValue): string | undefined {
  if (misshapen) return `${quote(value)} is not an object`;
  for (const name of CLASS_NAMES) {
    const why = classBreak(name, rule, value);
    if (why) return why;
  }
  return undefined;
}

/** The first break of each argument. */
export function argumentBreaks(rules: ToolRules, use: ToolUse): ArgumentBreak[] {
  if (!rules.args || Object.keys(rules.args).length === 0) return [];
  if (use.malformed || !isObject(use.args))
    return [{ argument: "", detail: `the arguments ${quote(use.args)} are not a JSON object` }];
  const breaks: ArgumentBreak[] = [];
  for (const ruled of ruledValues(rules.args, use.args)) {
    const { argument } = ruled;
    const why = breaks.some((other) => other.argument === argument) ? undefined : whyBroken(ruled);
    if (why) breaks.push({ argument, detail: `${argument}: ${why}` });
  }
  return breaks;
}

/** Whether a call keeps its tool's argument rules. Bans and approvals are not looked at. */
export function keepsRules(tools: Record<string, ToolRules>, use: ToolUse, agent?: string): boolean {
  const rules = rulesFor(tools, use.tool, agent);
  return !rules || argumentBreaks(rules, use).length === 0;
}

/** What is wrong with a rule as written. Each message says how to mend it. */
export function ruleProblems(rule: ArgRule): string[] {
  const given = CLASS_NAMES.filter((name) => rule[name] !== undefined);
  if (given.length === 0) return [`the rule is empty. Give it one of ${CLASS_NAMES.join(", ")}, or remove it.`];
  const problems = given.flatMap((name) => classProblems(name, rule));
  if (rule.min !== undefined && rule.max !== undefined && rule.min > rule.max)
    problems.push(`min (${rule.min}) is above max (${rule.max}), so no value can keep the rule. Swap them.`);
  if (rule.noneOf?.length === 0) problems.push("noneOf is empty, so it rules nothing out. List a value, or remove it.");
  const kinds = given.filter((name) => ["email", "url", "path", "shell", "sql"].includes(name));
  if (kinds.length > 1) problems.push(`a value must keep every class of its rule. Keep one of ${kinds.join(" and ")}.`);
  return problems;
}
