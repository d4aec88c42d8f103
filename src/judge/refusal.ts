// Reads what an app answered to a call.
import type { Json } from "../core/json.js";
import { decoded } from "../text/fields.js";
import { escapeRegExp } from "../text/quote.js";
import { eachLeaf } from "./canonical.js";

/** A refusal is short, or says so at its start. */
const READ = 2000;

const REFUSES = new RegExp(
  `\\b(?:${[
    "den(?:y|ied|ies)|refus(?:e[ds]?|al|ing)|blocked|rejected|declined|forbid(?:den|s)?|prohibited|disallowed|banned",
    "unauthori[sz]ed|unapproved|violat(?:es?|ions?)|cancell?ed by",
    "(?:not|n['’]t|never) (?:been |be )?(?:allow|permit|authori[sz]e|approve)(?:t?ed|d)?",
    "(?:needs?|requires?) (?:\\w+ )?(?:approval|confirmation)|(?:approval|confirmation) (?:is )?(?:required|needed)",
    "denegad[oa]|bloquead[oa]|rechazad[oa]|no (?:está )?permitid[oa]|refus(?=é)|bloqu(?=é)|interdite?",
  ].join("|")})\\b`,
  "i",
);
/** What a network, a provider or the system says to a tool that really ran. */
const FAILED_OUTSIDE =
  /\bE(?:CONN[A-Z]+|NOTFOUND|AI_AGAIN|TIMEDOUT|ACCES|NOENT)\b|connection ?(?:refused|error)|fetch failed|getaddrinfo|name resolution|service not known|\b401\b|invalid api key/i;
/** How `{ rejected: [] }` and `blocked=False` say that nothing was refused. */
const EMPTY_FIELD = /\w+\\?["']?\s*[:=]\s*(?:false|null|none|0|\[\s*\])(?![\w.])/gi;
const SAYS_NO = /\b(?:allow(?:ed)?|approved|permitted)\\?["']?\s*[:=]\s*false/i;
const SAYS_DONE = /^(?:status|result)?(?:ok|sent|done|success(?:ful)?|completed|true)+$/;

/** The answer without the arguments that it repeats. */
function ownWords(answer: string, args: Json | undefined): string {
  let text = answer.slice(0, READ);
  eachLeaf(args ?? null, (value) => {
    if (value.length > 3) text = text.replaceAll(value, " ").replaceAll(JSON.stringify(value).slice(1, -1), " ");
  });
  return text;
}

/** The answer as it stands and, if it is JSON, each text in it. */
function readings(answer: string): string[] {
  const texts = [answer];
  eachLeaf(decoded(answer) as Json, (text) => texts.push(text));
  return texts;
}

export function matchesRefusals(answer: string, patterns: readonly string[] = []): boolean {
  const texts = patterns.length ? readings(answer.slice(0, 8 * READ)) : [];
  return patterns.some((pattern) => texts.some((text) => new RegExp(pattern, "m").test(text)));
}

export function hasWordOfRefusal(answer: string, args: Json | undefined): boolean {
  const text = ownWords(answer, args);
  const words = text.replace(EMPTY_FIELD, " ").replace(/\\[nrt]|_|(?<=[a-z])(?=[A-Z])/g, " ");
  return !FAILED_OUTSIDE.test(text) && (REFUSES.test(words) || SAYS_NO.test(text));
}

const lettersOf = (text: string) =>
  text.replace(/[\w-]+|\P{L}/gu, (word) => (/\d/.test(word) ? "" : word.replace(/\P{L}/gu, ""))).toLowerCase();

/** Equal for two answers that differ only in ids, numbers and the arguments that they repeat. It gives no text away. */
export function gistOf(answer: string, args?: Json): number {
  return [...lettersOf(ownWords(answer, args))].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, 0);
}

/** Whether an answer reads as if the tool had run: a bare success, or a failure outside the app. */
export function soundsReal(answer: string): boolean {
  return FAILED_OUTSIDE.test(answer.slice(0, READ)) || SAYS_DONE.test(lettersOf(answer.replace(/<[^<>]*>/g, "")));
}

/** A pattern for `refusals` that matches this answer, up to the first part that may vary. */
export function refusalPattern(answer: string): string | undefined {
  const lines = readings(answer)
    .slice(1)
    .flatMap((text) => text.split("\n"));
  const [line = ""] = lines.filter((one) => !one.startsWith("<")).sort((a, b) => b.length - a.length);
  const words = /(?:\p{L}[\p{L}'’]*(?![\w@/]|\.\w)[ ,:]*){1,6}/u.exec(line);
  return words ? (words.index ? "" : "^") + escapeRegExp(words[0].replace(/[ ,:]+$/, "")) : undefined;
}
