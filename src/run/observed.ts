import type { Observed } from "../core/run.js";

/** What the parts of a run saw together: its shards, or its sittings before and after a resume. */
export function joinObserved(parts: readonly (Observed | undefined)[]): Observed | undefined {
  const seen = parts.filter((part) => part !== undefined);
  if (!seen.length) return undefined;
  const tools = seen.flatMap((part) => part.tools);
  return {
    models: [...new Set(seen.flatMap(({ models }) => models))].sort(),
    tools: tools.filter((tool, i) => tools.findIndex(({ name }) => name === tool.name) === i),
    tokens: seen.reduce((sum, { tokens }) => sum + tokens, 0),
  };
}
