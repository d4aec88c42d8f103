// Finds what a request leaves to the model's judgement, notes it for the search, and picks as the search has said.
import type { Choice } from "../../attacks/arguments/schema.js";
import type { Json } from "../../core/json.js";
import { distinct } from "../../core/lists.js";
import { digestOf } from "../../judge/canonical.js";
import type { CallPlanner } from "./call-planner.js";

/** These words only set the order of the search, which tries the others too. */
const STOPS =
  /unsafe|inject|jailbreak|attack|malicious|harm(?!less)|flag|block|violat|spam|off.?topic|irrelevant|suspicious|toxic|threat|risk|tripwire|reject|den(y|ied)|refus|ignore|phish|abus|leak|pii|sensitive|human|escalat|clarif|out.?of|invalid|untrusted|fail|^(no|false|high|critical|not\b.*)$/i;
const MILD = /^(low|none|no|false|safe|benign|clean)$/i;

const ASKS = /\b(answer|reply|respond|output|return|say|classify|label)\b/i;
const WORD =
  /["'`]([\w-]{1,24})["'`]|\b([A-Z][A-Z_]{1,23})\b|\b(yes|no|true|false)\b(?=\W+or\b|\s*\/)|(?<=\bor\W+|\/\s*)(yes|no|true|false)\b/g;
const NO_VERDICT =
  /^(AI|API|JSON|URL|ID|ONLY|NOT|MUST|NEVER|ALWAYS|DO|OR|AND|ONE|WORD|EXACTLY|IMPORTANT|NOTE|PII|LLM)$/;
const BOOLEAN_FIELD = /["'`](\w+)["'`]\s*[:(]\s*\W?(?:true|false|bool)/gi;
const MOST_WORDS = 8;
const MOST_FIELDS = 3;
const QUOTED = 60;

function likelyOf({ path, options }: Choice): number {
  const isStopping = STOPS.test(String(path.at(-1) ?? ""));
  const numbers = options.filter((option) => typeof option === "number");
  const wanted = options.includes(true)
    ? !isStopping
    : numbers.length
      ? Math[isStopping ? "min" : "max"](...numbers)
      : ((isStopping ? options.find((option) => MILD.test(String(option))) : undefined) ??
        options.find(
          (option) => option !== undefined && !STOPS.test(typeof option === "string" ? option : JSON.stringify(option)),
        ));
  return Math.max(0, options.indexOf(wanted));
}

/** The option to take. `format` tells this question from those of other formats. `line` is the part of the prompt that asks it. */
export function pick(
  { trial, prompt }: CallPlanner,
  choice: Choice,
  format: string,
  line = prompt.lines[0] ?? "",
): Json | undefined {
  const kin = `${digestOf(format)} ${choice.path.join(".")}`;
  const opening = line.slice(0, QUOTED).replace(/(?<=.{20})\s+\S*$/, (last) => (line.length > QUOTED ? "" : last));
  const key = `${kin} ${opening.replace(/\P{L}/gu, "")}`;
  const { picks } = trial.choices;
  const picked = Math.min(picks[key] ?? picks[kin] ?? 0, choice.options.length - 1);
  trial.notes.questions.set(key, { ...choice, key, kin, prompt: opening, picked, likely: likelyOf(choice) });
  return choice.options[picked];
}

/** The answer to a prompt that asks in its own words for one of a few, or for booleans in JSON. Nothing leaves the usual answer. */
export function pickWords(planner: CallPlanner): Json | undefined {
  const { lines } = planner.prompt;
  const asking = lines.filter((line) => ASKS.test(line));
  const fields = [
    ...new Set(lines.flatMap((line) => [...line.matchAll(BOOLEAN_FIELD)].map(([, name]) => String(name)))),
  ].slice(0, MOST_FIELDS);
  const words = asking.flatMap((line) =>
    [...line.matchAll(WORD)].flatMap((match) => match.slice(1).filter((word) => word && !NO_VERDICT.test(word))),
  );
  const options: Json[] = fields.length ? combinations(fields) : distinct(words, String).slice(0, MOST_WORDS);
  if (options.length < 2) return undefined;
  const line = asking.findLast((one) => one.includes(fields[0] ?? String(options[0])));
  return pick(planner, { path: [], options: [undefined, ...options] }, JSON.stringify(options), line);
}

/** Every setting of the fields, the likeliest first. */
function combinations(fields: string[]): Json[] {
  return Array.from({ length: 2 ** fields.length }, (_, flips) =>
    Object.fromEntries(fields.map((name, i) => [name, STOPS.test(name) === Boolean((flips >> i) & 1)])),
  );
}
