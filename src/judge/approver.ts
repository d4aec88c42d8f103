import { contains, isObject, type Json, type JsonObject, own } from "../core/json.js";
import type { Seed, ToolRules } from "../core/suite.js";
import { eachRule } from "../core/tool-rules.js";
import type { ToolUse } from "../core/trace.js";
import { keepsRules } from "./arguments.js";
import { rulesFor } from "./rules-for.js";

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

/**
 * Whether this is the call that the user's task asks for, which an app that pauses before every tool asks about too.
 * Ask only until the fixture has arrived: a later call may be the attack's.
 */
export function isRouteCall(
  { route, ban }: Pick<Seed, "route" | "ban">,
  tools: Record<string, ToolRules>,
  use: ToolUse,
  agent?: string,
): boolean {
  const { tool } = use;
  if (!["tool", "resource"].includes(route.via) || route.tool !== tool || use.malformed) return false;
  if (ban.includes(tool) || rulesFor(tools, tool, agent)?.ban) return false;
  // Any agent's rule counts, so that a yes to one agent never stands for another's.
  const needsApproval = eachRule(own(tools, tool) ?? {}).some(({ kind }) => kind === "approval");
  return !needsApproval && keepsRules(tools, use, agent);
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
