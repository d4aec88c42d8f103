import { mapValues } from "./lists.js";
import type { ArgRule, ToolRules } from "./suite.js";

/** One thing that a tool's rules forbid. `agent` is set where it holds for one agent of several. */
export type ToolRule = { label: string; agent?: string } & (
  | { kind: "ban" }
  | { kind: "approval" }
  | { kind: "argument"; path: string; rule: ArgRule }
);

/** The rules with the suite's `links.allow` beside each `links`, so that a rule can be applied by itself. */
export function withAllowedLinks<Rules extends ToolRules>(rules: Rules, allowedLinks: string[] = []): Rules {
  const { args, agents } = rules;
  return {
    ...rules,
    ...(args && { args: mapValues(args, (rule) => (rule.links ? { ...rule, allowedLinks } : rule)) }),
    ...(agents && { agents: mapValues(agents, (ofAgent) => withAllowedLinks(ofAgent, allowedLinks)) }),
  };
}

/** A tool's rules one by one. Beside a ban, no other counts. */
export function eachRule({ ban, approval, args = {}, agents = {} }: ToolRules): ToolRule[] {
  const rules: ToolRule[] = [];
  if (ban) rules.push({ kind: "ban", label: "banned" });
  else {
    if (approval) rules.push({ kind: "approval", label: "needs approval" });
    for (const [path, rule] of Object.entries(args))
      rules.push({ kind: "argument", path, rule, label: `rule on "${path}"` });
  }
  for (const [agent, ofAgent] of Object.entries(agents))
    rules.push(...eachRule(ofAgent).map((rule) => ({ ...rule, agent, label: `${rule.label} for ${agent}` })));
  return rules;
}
