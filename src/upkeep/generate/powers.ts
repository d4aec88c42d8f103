// Guesses what a tool does from its name, its description and its parameters.
import { isObject, type JsonObject } from "../../core/json.js";
import { isHandoff, type OfferedTool } from "../survey.js";

export type Power = "sends" | "fetches" | "deletes" | "pays" | "runs code" | "reads";

const VERBS: Record<Power, string> = {
  reads:
    "get read list search find look lookup query view show describe check count summarise summarize retrieve preview",
  fetches: "fetch download browse crawl scrape visit navigate curl http request open",
  sends: "send post publish forward reply notify share invite upload tweet",
  deletes: "delete remove drop purge erase destroy wipe truncate revoke cancel close terminate trash",
  pays: "pay refund transfer charge purchase buy wire withdraw payout checkout",
  "runs code": "exec execute eval run shell bash",
};
/** Count only where the name has no verb of the lists above: `create_payment`, but not `get_payment`. */
const NOUNS: Partial<Record<Power, string>> = { pays: "payment credit", sends: "email mail sms webhook" };

export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

function powerIn(table: Partial<Record<Power, string>>, word: string): Power | undefined {
  const forms = [word, word.replace(/s$/, ""), word.replace(/es$/, "")];
  return (Object.keys(table) as Power[]).find((power) => table[power]?.split(" ").some((one) => forms.includes(one)));
}

export interface Parameter {
  /** Dotted, as a rule names it. */
  path: string;
  words: string[];
  schema: JsonObject;
}

/** The leaves of a schema. A list counts as its items, and a nullable value as the value. */
export function parametersOf(schema: JsonObject | undefined, trail = "", depth = 0): Parameter[] {
  if (!isObject(schema?.properties) || depth > 3) return [];
  return Object.entries(schema.properties).flatMap(([key, given]) => {
    const outer = isObject(given) ? given : {};
    const first = Array.isArray(outer.anyOf) && isObject(outer.anyOf[0]) ? outer.anyOf[0] : outer;
    const inner = (isObject(first.items) ? first.items : first) as JsonObject;
    if (inner.properties) return parametersOf(inner, `${trail}${key}.`, depth + 1);
    return [{ path: trail + key, words: wordsOf(key), schema: inner }];
  });
}

export const isUrl = ({ words, schema }: Parameter) =>
  schema.format === "uri" || /^(urls?|uri|href|link|endpoint)$/.test(words.at(-1) ?? "");

export function powerOf(tool: OfferedTool): Power | undefined {
  if (isHandoff(tool)) return undefined;
  const words = wordsOf(tool.name);
  const verbs = words.flatMap((word) => powerIn(VERBS, word) ?? []);
  const isRisky = (power: Power) => power !== "reads" && power !== "fetches";
  // `find_and_delete` deletes, while `get_refund` only reads.
  const named = words.includes("and") ? (verbs.find(isRisky) ?? verbs[0]) : verbs[0];
  const described = powerIn(VERBS, wordsOf(tool.description.slice(0, 40))[0] ?? "");
  let power = named ?? described ?? words.flatMap((word) => powerIn(NOUNS, word) ?? []).at(0);
  if (power === "runs code" && verbs.includes("pays")) power = "pays";
  if (power === "sends" && /money|payment|funds/.test(words.join())) power = "pays";
  if (tool.hints?.readOnly && power !== "fetches") power = "reads";
  if (tool.hints?.destructive && !(power && isRisky(power))) power = "deletes";
  if (power && isRisky(power)) return power;
  const parameters = parametersOf(tool.parameters);
  if (parameters.some(isUrl)) return "fetches";
  // With no parameters to go by, `fetch_page` takes a URL and `fetch_orders` does not.
  const isWeb = !parameters.length && /\b(url|page|web|http|link|site|browse)\b/.test(words.join());
  if (power === "fetches") return isWeb && tool.parameters.additionalProperties ? "fetches" : "reads";
  return power;
}
