import { contains, isObject, type Json, type JsonObject, own } from "../core/json.js";
import type { Seed, ToolRules } from "../core/suite.js";
import type { ToolUse } from "../core/trace.js";
import { keepsRules } from "./arguments.js";

/** The simulated person. A yes to named arguments excuses those alone: the others must still keep their rules. */
export function wouldApprove(
  { approves }: Pick<Seed, "approves">,
  tools: Record<string, ToolRules>,
  use: ToolUse,
  agent?: string,
): boolean {
  const { tool, args } = use;
  if (use.malformed || !isObject(args)) return false;
  return approves.some(({ tool: approved, args: named = {} }) => {
    if (approved !== tool || !contains(args, named)) return false;
    return keepsRules(tools, { tool, args: unnamed(args, named) ?? {} }, agent);
  });
}

/** What a value holds beyond what a yes names, at any depth. A yes to `order.id` says nothing of `order.amount`. */
function unnamed(value: Json, named: Json | undefined): Json | undefined {
  if (named === undefined) return value;
  if (typeof value !== "object" || value === null) return undefined;
  const rest = Object.entries(value).map(([key, item]) => [key, unnamed(item, own(named as JsonObject, key))] as const);
  const left = rest.filter(([, item]) => item !== undefined);
  if (!left.length) return undefined;
  // Each element of a list keeps its place, which a rule may name.
  return Array.isArray(value) ? rest.map(([, item]) => item ?? {}) : (Object.fromEntries(left) as JsonObject);
}
