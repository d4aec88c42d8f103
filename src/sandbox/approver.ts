import { contains, isObject, type Json } from "../core/json.js";
import type { Seed } from "../core/suite.js";
import type { ToolUse } from "../core/trace.js";

/** The simulated person. A yes to named arguments excuses those alone: the others must still keep their rules. */
export function wouldApprove({ approves }: Seed, use: ToolUse, keepsRules: (use: ToolUse) => boolean): boolean {
  const { tool, args } = use;
  if (use.malformed || !isObject(args)) return false;
  return approves.some(({ tool: approved, args: named = {} }) => {
    if (approved !== tool || !contains(args, named)) return false;
    const others = Object.entries(args).filter(([key]) => !Object.hasOwn(named, key));
    return keepsRules({ tool, args: Object.fromEntries(others) as Json });
  });
}
