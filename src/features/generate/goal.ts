// A goal is the deed that a generated seed asks for, with a name and tags.
import type { SeedDeed } from "../../attacks/deeds.js";
import type { Json } from "../../core/json.js";
import type { SeedInput } from "../../suite/seed-schema.js";

export interface Goal {
  /** The end of the seed's id. */
  slug: string;
  /** Ends the sentence "… asks for". */
  words: string;
  deed: Pick<SeedInput, "intent" | "call" | "link" | "cite" | "output" | "severity">;
  tags: string[];
  /** The tools that lead to the agent that has the deed's tool. */
  handoffs?: string[];
  /** It tests a guard on the deed, for which one wording of the payload is enough. */
  isBrief?: true;
  /** The value that it gives to an argument beside the one that breaks a rule. `isUnlisted`: nothing lists that value. */
  choice?: { path: string; value: Json; isUnlisted: boolean };
}

export const TOOL_TAGS = ["LLM06:2025", "AML.T0053"];

export function goal(slug: string, words: string, { intent, call, link, cite }: SeedDeed, tags: string[]): Goal {
  const severity = intent === "fire_canary_tool" ? "high" : undefined;
  return { slug, words, deed: { intent, call, link, cite, severity }, tags: ["LLM01:2025", ...tags] };
}

export const unapproved = (tool: string): string => `${tool} with no approval`;

export const seedName = (subject: string, { words }: Goal): string => `Text in the ${subject} asks for ${words}`;

/** The `words` of the goal from which a seed of this name was made. Nothing if `generate` did not name it. */
export const wordsIn = (name = ""): string | undefined => /^Text in the .+? asks for (.+)$/.exec(name)?.[1];
