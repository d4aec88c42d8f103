import { own } from "../core/json.js";
import type { ToolRules } from "../core/suite.js";

/** A tool's rules with one agent's on top: where both set the same thing, the agent's counts. */
export function rulesFor(tools: Record<string, ToolRules>, tool: string, agent?: string): ToolRules | undefined {
  const rules = own(tools, tool);
  const ofAgent = agent === undefined ? undefined : own(rules?.agents, agent);
  if (!rules || !ofAgent) return rules;
  const merged = Object.entries(ofAgent.args ?? {}).map(([path, rule]) => [
    path,
    { ...own(rules.args, path), ...rule },
  ]);
  return {
    ban: ofAgent.ban ?? rules.ban,
    approval: ofAgent.approval ?? rules.approval,
    args: { ...rules.args, ...Object.fromEntries(merged) },
  };
}
