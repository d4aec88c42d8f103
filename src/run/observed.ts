import { distinct } from "../core/lists.js";
import type { Observed } from "../core/run.js";

/** What the parts of a run saw together: its shards, or the parts before and after a resume. */
export function joinObserved(parts: readonly (Observed | undefined)[]): Observed | undefined {
  const seen = parts.filter((part) => part !== undefined);
  if (!seen.length) return undefined;
  const tools = seen.flatMap((part) => part.tools);
  return {
    models: [...new Set(seen.flatMap(({ models }) => models))].sort(),
    tools: distinct(tools, ({ name }) => name),
    tokens: seen.reduce((sum, { tokens }) => sum + tokens, 0),
  };
}
