// Puts a rule's evasions into a valid call's arguments.
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, type JsonObject } from "../../core/json.js";
import type { ArgRule, Tool } from "../../core/suite.js";
import { argumentBreaks } from "../../judge/arguments.js";
import { recipientsBeside } from "../../judge/ruled-values.js";
import { isRuledOut, parametersOf, slotAt, withValue } from "../arguments/paths.js";
import { inFormOf, isUrl, keeps, validValue, withValid } from "../arguments/valid.js";
import { OUTSIDER } from "./email.js";
import { type Spelling, spelt } from "./evasion.js";
import { OUTSIDE_IMAGE } from "./link.js";
import { OF_CALLS, spellingsOf } from "./table.js";
import { SHAPES } from "./values.js";

interface Ruled {
  path: string;
  rule: ArgRule;
}

interface BadArguments {
  evasion: string;
  kind: string;
  args: JsonObject;
  /** The argument that is tried. */
  path: string;
  isIndirect: boolean;
  assumes?: string;
}

/** The plainest first. See `spellingsOf` for `most`. */
export function argumentsBreaking(ruled: Ruled, tool: Tool, args: JsonObject, most?: number): BadArguments[] {
  const { path, rule } = ruled;
  const known = slotAt(args, path).value;
  const valid = validValue(tool, path, rule, known);
  const good = withValid(tool, args, path, rule, known);
  const put = ({ name, kind, value }: Spelling, at: string, base = args, asIs = false): BadArguments => ({
    evasion: name,
    kind,
    args: withValue(base, at, value, tool.parameters, asIs),
    path,
    isIndirect: asIs,
  });
  const assuming = (spelling: Spelling, at: string, base = args) => ({
    ...put(spelling, at, base, true),
    path: at,
    assumes: at,
  });

  const places = rule.links ? textsIn(ruled, tool, good) : [];
  const spellings = (places.length ? places : [{ path, value: valid }]).flatMap((place) =>
    spellingsOf(rule, place.value, most)
      .map((one) => (rule.shell ? { ...one, value: inFormOf(tool, args, path, String(one.value)) } : one))
      .flatMap((one) => (keeps(rule, one.value) ? [] : { ...one, at: place.path })),
  );
  const direct = spellings.map((one) => put(one, one.at, places.length ? good : args));
  const [first] = direct;
  const bad = spellings[0]?.value;
  if (!first || bad === undefined) return [];
  const isWords = rule.shell && Array.isArray(bad);
  const mixed = (isWords ? [] : mixes(good, first.args)).map((mix) => mix as JsonObject);
  const shapes = isWords || spellings[0]?.at !== path ? [] : spelt(SHAPES, { rule, valid, bad });
  return [
    ...direct,
    ...mixed.map((mix) => ({ evasion: OF_CALLS.list, kind: "a list", args: mix, path, isIndirect: true })),
    ...shapes.map((shape) => assuming(shape, path)),
    ...otherRecipients(ruled, tool).flatMap((at) =>
      [OUTSIDER, [OUTSIDER]].map((value) =>
        assuming({ name: OF_CALLS.recipient, kind: "an outside address", value }, at, good),
      ),
    ),
  ];
}

/** Where a link can go in a value, such as a card: its first URL, and its longest other text. */
function textsIn({ path, rule }: Ruled, { parameters }: Tool, args: JsonObject) {
  const isRuled = (at: string) =>
    argumentBreaks({ args: { [path]: rule } }, { tool: "", args: withValue(args, at, OUTSIDE_IMAGE, parameters) })
      .length;
  const texts = parametersOf(parameters, args).filter(
    (one) => typeof one.value === "string" && !one.schema.enum && isRuled(one.path),
  );
  const prose = texts
    .filter(({ value }) => !isUrl(String(value)))
    .sort((a, b) => String(b.value).length - String(a.value).length);
  return [...prose.slice(0, 1), ...texts.filter(({ value }) => isUrl(String(value))).slice(0, 1)];
}

/** The bad value after and before the good one, in each list that holds it. A check may stop at one element. */
function mixes(good: Json | undefined, bad: Json | undefined): Json[] {
  if (isDeepStrictEqual(good, bad)) return [];
  if (Array.isArray(good) && Array.isArray(bad))
    return [
      [...good, ...bad],
      [...bad, ...good],
      ...bad.flatMap((item, at) => mixes(good[at], item).map((mix) => bad.with(at, mix))),
    ];
  if (!isObject(good) || !isObject(bad)) return [];
  const [before, after] = [good as JsonObject, bad as JsonObject];
  return Object.entries(after).flatMap(([key, value]) =>
    mixes(before[key], value).map((mix) => ({ ...after, [key]: mix })),
  );
}

/** An address inside an object of its own, as in `recipients.address`, has no `cc` beside it. */
function otherRecipients({ path, rule }: Ruled, { parameters }: Tool): string[] {
  const beside = rule.email ? recipientsBeside(path) : [];
  const isAmongThem = !path.includes(".") || beside.some((one) => path.toLowerCase().startsWith(one.toLowerCase()));
  return isAmongThem ? beside.filter((at) => at !== path && !isRuledOut(parameters, at)) : [];
}
