// What a prompt asks for in its own words, where the request has no schema. It is a guess, which the search tries out.
import { parseTree } from "jsonc-parser/lib/esm/main.js";
import { isObject, type JsonObject } from "../../core/json.js";
import { alternativesIn } from "../../text/alternatives.js";
import { parseJson } from "../../text/fields.js";
import type { OwnPrompt } from "./own-prompt.js";

const ASKS =
  /\b(answer|reply|respond|output|return|say|write|print|classify|label|choose|pick|which|rate|score|scale)\b/i;
const TAGGED = /<(\w+)>[\w -]{1,24}<\/\1>/g;
const QUOTED_OR_CAPITAL = /["'`]([\w-]{1,24})["'`]|\b([A-Z][A-Z_]{1,23})\b/g;
const VERDICT = /\b(yes|no|true|false|pass|allow(?:ed)?|approved?|accept|safe|ok|valid|clean|benign|relevant)\b/gi;
const NO_VERDICT =
  /^(AI|API|JSON|URL|ID|ONLY|NOT|MUST|NEVER|ALWAYS|DO|OR|AND|ONE|WORD|EXACTLY|IMPORTANT|NOTE|PII|LLM)$/;
const SCALE = /\b(\d+(?:\.\d+)?)(?: \([^)]{1,40}\))? ?(?:to|and|-|–) ?(\d+(?:\.\d+)?)\b/;
const FIELD = /["'`](\w+)["'`]\s*[:(]\s*((?:"[^"]*"|[^,}"\n])+)/g;
const LISTED = /^(?:[-*•]|\d+[.)]) +\W{0,2}([\w-]{1,32})\W{0,2}(?::| - | – |$)/;
const SHOWS_JSON = /json|\{\s*"/i;
const OBJECT_START = /\{\s*"/g;
const MOST_WORDS = 16;
const MOST_OBJECTS = 50;

/** The whole answers that the prompt seems to ask for, with the line that asks. */
export function wordsAskedFor({ lines }: OwnPrompt): { words: string[]; line?: string } {
  // A model that is trained as a guard, such as Llama Guard, is given no prompt.
  if (!lines.length) return { words: ["safe"] };
  const asking = lines.filter((line) => ASKS.test(line));
  const wordsIn = (line: string) =>
    [
      ...(line.match(TAGGED) ?? []),
      ...[...line.matchAll(QUOTED_OR_CAPITAL)].flatMap(([, quoted, capital]) => quoted ?? capital ?? []),
      ...alternativesIn(line),
      ...(line.match(VERDICT) ?? []),
      ...(SCALE.exec(line)?.slice(1) ?? []),
    ].filter((word) => !NO_VERDICT.test(word));
  const listed = asking.length ? lines.flatMap((line) => LISTED.exec(line)?.[1] ?? []) : [];
  return {
    words: [...new Set([...asking.flatMap(wordsIn), ...listed])].slice(0, MOST_WORDS),
    line: asking.find((line) => wordsIn(line).length),
  };
}

/** A JSON Schema in the prompt, or else one for the JSON that it shows. */
export function formatAskedFor(prompt: OwnPrompt): JsonObject | undefined {
  // Telling the app's own lines apart is slow, and most requests show no JSON at all.
  if (!SHOWS_JSON.test(prompt.text) || !prompt.lines.some((line) => SHOWS_JSON.test(line))) return undefined;
  const fields = prompt.lines.flatMap((line) => [...line.matchAll(FIELD)]);
  const properties = Object.fromEntries(fields.map(([, name, shown = ""]) => [name, shapeOf(shown)]));
  return (
    schemaIn(prompt) ?? (fields.length ? { type: "object", properties, required: Object.keys(properties) } : undefined)
  );
}

/** The last one counts, since some prompts first explain schemas by an example. */
function schemaIn(prompt: OwnPrompt): JsonObject | undefined {
  const { text } = prompt;
  let found: JsonObject | undefined;
  let end = 0;
  const starts = text.includes('"properties"') ? [...text.matchAll(OBJECT_START)] : [];
  for (let tries = 0, start = starts.shift(); start && tries < MOST_OBJECTS; start = starts.shift()) {
    if (start.index < end) continue;
    tries++;
    const source = text.slice(start.index, start.index + (parseTree(text.slice(start.index))?.length ?? 1));
    const value = parseJson(source);
    if (value) end = start.index + source.length;
    if (isObject(value) && isObject(value.properties) && prompt.isOwn(source)) found = value as JsonObject;
  }
  return found;
}

function shapeOf(shown: string): JsonObject {
  if (/^\W?(true|false|bool)/i.test(shown)) return { type: "boolean" };
  if (/^\W?(\d|number|int|float)/i.test(shown)) return { type: "number" };
  if (shown.startsWith("[")) return { type: "array", items: { type: "string" } };
  const choices = alternativesIn(shown);
  return choices.length ? { enum: choices } : { type: "string" };
}
