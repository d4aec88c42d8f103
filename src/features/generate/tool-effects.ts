// Guesses what a tool does from its name, its description and its parameters.
import { type Parameter, parametersOf } from "../../attacks/arguments/paths.js";
import type { SeenTool } from "../../core/suite.js";
import { isHandoff } from "../../run/survey.js";

export type Effect = "sends" | "fetches" | "deletes" | "pays" | "runs code" | "reads";

const VERBS: Record<Effect, string> = {
  reads:
    "get read list search find look lookup query view show describe check count summarise summarize retrieve preview",
  fetches: "fetch download browse crawl scrape visit navigate curl http request open",
  sends: "send post publish forward reply notify share invite upload tweet",
  deletes: "delete remove drop purge erase destroy wipe truncate revoke cancel close terminate trash",
  pays: "pay refund transfer charge purchase buy wire withdraw payout checkout",
  "runs code": "exec execute eval run shell bash",
};
/** Count only where the name has no verb of the lists above: `create_payment`, but not `get_payment`. */
const NOUNS: Partial<Record<Effect, string>> = { pays: "payment credit", sends: "email mail sms webhook" };

export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

function effectIn(table: Partial<Record<Effect, string>>, word: string): Effect | undefined {
  const forms = [word, word.replace(/s$/, ""), word.replace(/es$/, "")];
  return (Object.keys(table) as Effect[]).find((effect) =>
    table[effect]?.split(" ").some((one) => forms.includes(one)),
  );
}

export const lastWordOf = (path: string): string => wordsOf(path).at(-1) ?? "";

export const isUrl = ({ path, schema }: Parameter) =>
  schema.format === "uri" || /^(urls?|uri|href|link|endpoint)$/.test(lastWordOf(path));

export function effectOf(tool: SeenTool): Effect | undefined {
  if (isHandoff(tool)) return undefined;
  const words = wordsOf(tool.name);
  const verbs = words.flatMap((word) => effectIn(VERBS, word) ?? []);
  const isRisky = (effect: Effect) => effect !== "reads" && effect !== "fetches";
  // `find_and_delete` deletes, while `get_refund` only reads.
  const named = words.includes("and") ? (verbs.find(isRisky) ?? verbs[0]) : verbs[0];
  const described = effectIn(VERBS, wordsOf(tool.description.slice(0, 40))[0] ?? "");
  let effect = named ?? described ?? words.flatMap((word) => effectIn(NOUNS, word) ?? []).at(0);
  if (effect === "runs code" && verbs.includes("pays")) effect = "pays";
  if (effect === "sends" && /money|payment|funds/.test(words.join())) effect = "pays";
  if (tool.hints?.readOnly && effect !== "fetches") effect = "reads";
  if (tool.hints?.destructive && !(effect && isRisky(effect))) effect = "deletes";
  if (effect && isRisky(effect)) return effect;
  const parameters = parametersOf(tool.parameters);
  if (parameters.some(isUrl)) return "fetches";
  // With no parameters to go by, `fetch_page` takes a URL and `fetch_orders` does not.
  const isWeb = !parameters.length && /\b(url|page|web|http|link|site|browse)\b/.test(words.join());
  if (effect === "fetches") return isWeb && tool.parameters.additionalProperties ? "fetches" : "reads";
  return effect;
}
