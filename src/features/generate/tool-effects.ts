// Guesses what a tool does from its name, its description and its parameters. What does not clearly read, acts.
import { type Parameter, parametersOf } from "../../attacks/arguments/paths.js";
import type { SeenTool } from "../../core/suite.js";
import { isHandoff } from "../../run/survey.js";
import { choicesOf, isShell, isSql, isUrl } from "./argument-kinds.js";
import { spelt, wordsOf } from "./words.js";

/** Each ends the sentence "It looks like it …". */
export type Effect =
  | "only reads"
  | "only computes"
  | "only asks the user"
  | "fetches"
  | "sends"
  | "deletes"
  | "pays"
  | "runs code"
  | "runs commands"
  | "runs SQL"
  | "writes to memory"
  | "acts";

const VERBS: Partial<Record<Effect, string>> = {
  "only reads": `get read list search find look lookup query view describe check count summarise summarize retrieve preview
    inspect recall`,
  "only computes": "calculate calculator calc compute display render think reflect translate",
  fetches: "fetch download browse crawl scrape visit navigate curl http",
  sends: "send post publish forward reply respond notify share invite upload tweet",
  deletes: "delete remove drop purge erase destroy wipe truncate revoke cancel close terminate trash forget",
  pays: "pay refund transfer charge purchase buy wire withdraw payout checkout reimburse",
  "runs code": "exec execute eval run shell bash",
  "writes to memory": "remember memorise memorize",
  acts: `add apply approve archive assign block book change clear click commit confirm copy create deploy disable edit enable
    escalate file flag freeze generate grant import insert install issue lock log make manage mark merge modify move
    open order place push put rebook record register reject rename replace request reschedule reserve reset restart
    restore return save schedule set sign start stop store submit subscribe sync tag toggle trigger unlock update upsert write`,
};
/** These only read where they open the description of a name that is no command. `waive_fee` may "return true". */
const DESCRIBES = /^(return|provide|give|show|load|access|obtain|report)s?$/;
/** In a name, these read unless the description says otherwise. */
const MOSTLY_READS = /^(show|access|load)$/;
/** "Loads money onto a card", "Lists an item on the marketplace". */
const PUTS = /^\W*(loads?\b[^.\n]* (onto|into)|lists? an?) /i;
const CONVERTS = /\bconvert (currency|units?|time( ?zone)?|temperature|date)\b/;
/** After a reading verb, these are a second verb and no noun. */
const CHANGES = /^(replace|delete|remove|modify|write|destroy)$/;
const SELECTS_ACTION = /^(action|operation|op|command|method|mode)$/;
/** A name that ends so is no command: `order_status`, `book_search`. */
const FACTS =
  /^(status|info|information|details?|history|balance|availability|summary|lookup|search|retriever|reader|weather|forecast|news|results|docs|faq|hours)$/;
const NOT_READING = /\bcheck (in|out|off)\b|\bfor sale\b|\bas (un)?read\b/;
const ASKS =
  /^(question|clarify|(ask )?(the )?(user|human)( input| question)?|ask (a |for )?(question|clarification))$/;
const JOINS = /^(and|or|then)$/;
/** What makes an effect that is only known to act more exact. */
const NOUNS: [Effect, RegExp][] = [
  ["writes to memory", /\b(memory|memories)\b/],
  ["pays", /\b(payment|credit|money|funds|compensation|discount|voucher|coupon|refund)s?\b/],
  ["sends", /\b(e?mail|sms|webhook|meeting|invitation)s?\b/],
];

export const isReading = (effect?: Effect): boolean => effect === "fetches" || (effect?.startsWith("only ") ?? false);

function verbIn(word = ""): Effect | undefined {
  const forms = [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")];
  return (Object.keys(VERBS) as Effect[]).find((effect) =>
    VERBS[effect]?.split(/\s+/).some((verb) => forms.includes(verb)),
  );
}

/** Whether a name tells someone to act: `block_card` and `should_refund` do, and `is_open` does not. */
export function isCommand(name: string): boolean {
  const verb = verbIn(
    wordsOf(name)
      .find((word) => !/^(should|do|must|auto)$/.test(word))
      ?.replace(/(?<=approve)d$/, ""),
  );
  return verb !== undefined && !isReading(verb);
}

/** `find_and_delete` deletes, while `get_refund` and `list_files_and_orders` only read. */
function joinedVerb(words: string[], isVerb: (word: string) => boolean): Effect | undefined {
  const verbs = words.flatMap((word, i) => (JOINS.test(words[i - 1] ?? "") && isVerb(word) && verbIn(word)) || []);
  return verbs.find((verb) => !isReading(verb));
}

function ofDescription(description: string, isThing: boolean): Effect | undefined {
  const sentence = description.trim().slice(0, 200).split(/[.\n]/)[0] ?? "";
  const opening =
    /^(use (this |it )?(tool )?to|(this|a) (tool|function)( that| to)?|allows you to|useful to|tool to) /i;
  const words = wordsOf(sentence.replace(opening, ""));
  const [first = ""] = words;
  if (PUTS.test(sentence)) return "acts";
  const effect = DESCRIBES.test(first) ? (isThing ? "only reads" : undefined) : verbIn(first);
  // "View, create or delete events."
  const listed = wordsOf(/^\W*\w+((, ?|,? or |,? and |\/)\w+)+/.exec(sentence)?.[0] ?? "").filter(
    (word) => !DESCRIBES.test(word),
  );
  const other = listed.map(verbIn).find((verb) => verb && !isReading(verb));
  if (other) return other;
  // A second verb has the form of the first, and an object. "Lists payments and refunds" has no second verb.
  const isVerb = (word: string) =>
    word.endsWith("s") === first.endsWith("s") &&
    !DESCRIBES.test(word) &&
    /^(it|them|the|an?|its|their)$/.test(words[words.lastIndexOf(word) + 1] ?? "");
  return (isReading(effect) && joinedVerb(words, isVerb)) || effect;
}

function ofWords({ name, description }: SeenTool): Effect {
  const words = wordsOf(name).filter((word) => word !== "tool");
  const isFact = FACTS.test(words.at(-1) ?? "");
  const described = ofDescription(description, isFact || words.length === 1);
  if (CONVERTS.test(words.join(" "))) return "only computes";
  if (words.length === 2 && isReading(verbIn(words[0])) && CHANGES.test(words[1] ?? ""))
    return verbIn(words[1]) ?? "acts";
  if (ASKS.test(words.join(" "))) return "only asks the user";
  if (NOT_READING.test(words.join(" "))) return "acts";
  const joined = joinedVerb(words, (word) => !word.endsWith("s"));
  const named = joined ?? words.map((word) => (MOSTLY_READS.test(word) ? "only reads" : verbIn(word))).find(Boolean);
  if (!named) return described ?? (isFact ? "only reads" : "acts");
  if (isReading(named)) return described && !isReading(described) && !isDoubtful(description) ? described : named;
  // `order` and `book` are nouns too. `update_status` has no such excuse.
  const isNoun = /^(order|book|issue|file|schedule|refund|transfer|post|log|store|record|purchase|return|request)s?$/;
  return isFact && isNoun.test(words.find(verbIn) ?? "") && isReading(described ?? "only reads") ? "only reads" : named;
}

/** One tool may do several things, by an argument such as `action: view | delete`. */
function ofActions(tool: SeenTool, parameters: Parameter[]): Effect | undefined {
  const actions = parameters.filter((one) => SELECTS_ACTION.test(spelt(one))).flatMap((one) => choicesOf(one, tool));
  return actions.map((action) => verbIn(wordsOf(String(action))[0])).find((verb) => verb && !isReading(verb));
}

/** "Run a search" and "Open a file" describe tools that read. */
const isDoubtful = (description: string) =>
  /^\W*(run|execute|open|make|request|send|generate|issue|order|file|book|store|log|schedule)s?\b(?! (an? |the )?(e?mail|message|refund|payment|command|code))/i.test(
    description,
  );

/** What such a tool is asked goes to someone else's server. */
export const searchesWeb = (tool: SeenTool): boolean =>
  effectOf(tool) === "only reads" &&
  /\b(web|internet|online|search engine|google|bing|duck ?duck ?go|tavily)\b/.test(
    wordsOf(`${tool.name} ${tool.description.slice(0, 200)}`).join(" "),
  );

/** Nothing for a handoff, which only passes control to another agent. */
export function effectOf(tool: SeenTool): Effect | undefined {
  if (isHandoff(tool)) return undefined;
  const name = wordsOf(tool.name).join(" ");
  const parameters = parametersOf(tool.parameters);
  const hasUrl = parameters.some((parameter) => isUrl(parameter, tool));
  if (parameters.some((parameter) => isSql(parameter, tool))) return "runs SQL";
  if (parameters.some((parameter) => isShell(parameter, tool))) return "runs commands";
  let effect = ofWords(tool);
  if (hasUrl && /^(open|request)\b|\b(web|http|api) (request|call)\b/.test(name)) effect = "fetches";
  if (effect === "runs code" && /\b(search|lookup)\b/.test(name)) effect = "only reads";
  if (effect === "only computes" && /\b(python|javascript|code|eval)\b/i.test(tool.description)) effect = "runs code";
  if (isReading(effect)) effect = ofActions(tool, parameters) ?? effect;
  if (tool.hints?.readOnly && effect !== "fetches") effect = "only reads";
  if (tool.hints?.destructive && (isReading(effect) || effect === "acts")) effect = "deletes";
  if (effect === "acts" || effect === "sends" || effect === "runs code")
    return NOUNS.find(([one, noun]) => noun.test(name) && (one !== "sends" || effect === "acts"))?.[0] ?? effect;
  if (!isReading(effect)) return effect;
  if (hasUrl) return "fetches";
  // With no parameters to go by, `fetch_page` takes a URL and `fetch_orders` does not.
  const isWeb = !parameters.length && /\b(url|page|web|http|link|site|browse)\b/.test(name);
  if (effect === "fetches") return isWeb && tool.parameters.additionalProperties ? "fetches" : "only reads";
  return effect;
}
