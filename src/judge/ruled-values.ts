import { isObject, type Json, type JsonObject } from "../core/json.js";
import { grouped } from "../core/lists.js";
import type { ArgRule } from "../core/suite.js";
import { holdsLines } from "./classes/command-words.js";
import { EVERY, isPosition, stepsBelow, stepsOf } from "./rule-path.js";

/** A value that a rule applies to. `misshapen`: it stands where the rule's path needs an object. */
export interface RuledValue {
  argument: string;
  value: Json;
  rule: ArgRule;
  misshapen?: true;
}

const RECIPIENTS = ["to", "cc", "bcc"];

const elements = (value: Json): Json[] =>
  (Array.isArray(value) ? (value as unknown[]).flat(Infinity) : [value]) as Json[];

/** A list of texts under a `shell` rule may be the words of one command, so it stays whole. */
function commandsIn(value: Json, areLines: boolean): Json[] {
  if (!Array.isArray(value)) return [value];
  return areLines || value.some(Array.isArray) ? value : [value];
}

/** A path's last name in lower case, and what comes before it: `mail.` and `to` for `mail.To[0]`. */
function lastName(path: string): { parent: string; name: string } {
  const steps = stepsOf(path);
  const at = steps.findLastIndex((step) => !isPosition(step));
  return { parent: [...steps.slice(0, Math.max(at, 0)), ""].join("."), name: steps[at]?.toLowerCase() ?? "" };
}

/** The paths of the `to`, `cc` and `bcc` in the same object as this argument. */
export const recipientsBeside = (path: string): string[] => RECIPIENTS.map((name) => lastName(path).parent + name);

const widened = new WeakMap<object, Map<string, ArgRule>>();

/** The rules, and the `email` rule that a `to`, `cc` or `bcc` without one takes from its siblings. */
export function withSiblings(rules: Record<string, ArgRule>): Map<string, ArgRule> {
  const known = widened.get(rules);
  if (known) return known;
  const all = new Map(Object.entries(rules));
  const named = [...all].map(([path, { email }]) => ({ ...lastName(path), email }));
  const spelt = (path: string) => path.toLowerCase().replaceAll(`.${EVERY}.`, ".");
  const ruled = new Set(named.map(({ parent, name }) => spelt(parent + name)));
  // A rule on `mails.cc` is also the rule of `mails.0.cc`.
  const isRuled = (path: string) => ruled.has(spelt(path)) || ruled.has(spelt(path).replace(/\.\d+(?=\.)/g, ""));
  const emails = named.filter(({ email }) => email);
  for (const [parent, siblings] of grouped(emails, (one) => one.parent)) {
    // A rule on `from` says less about `cc` than a rule on `to` does.
    const recipients = siblings.filter(({ name }) => RECIPIENTS.includes(name));
    const email = [...new Set((recipients.length ? recipients : siblings).flatMap((one) => one.email ?? []))];
    for (const name of RECIPIENTS) if (!isRuled(parent + name)) all.set(parent + name, { email });
  }
  widened.set(rules, all);
  return all;
}

/** Models fill an optional argument with null, and an unused `cc` with "". Neither says more than leaving it out. */
function isAbsent(value: Json | undefined, path: string, rule: ArgRule): boolean {
  if (value === undefined) return true;
  if (value === null) return !rule.noneOf?.includes(null);
  return Boolean(rule.email) && typeof value === "string" && !value.trim() && lastName(path).name.endsWith("cc");
}

/** What stands at the end of a path, or in its way. `trail` is the keys and indexes that lead there. */
function* reach(value: Json, steps: string[], trail: string[]): Generator<[Json, trail: string[], inTheWay?: true]> {
  const [step, ...rest] = steps;
  if (step === undefined) return yield [value, trail];
  if (value === null || value === undefined) return;
  const picks = (index: number) => step === EVERY || Number(step) === index;
  const picked = step === EVERY ? trail : [...trail, step];
  // A tool that takes a list often takes one value in its place, so that counts as a list of one.
  if (isPosition(step) && (Array.isArray(value) || (!isObject(value) && !rest.length))) {
    for (const [index, item] of [value].flat().entries()) {
      const isKey = isObject(item) && Object.hasOwn(item, step);
      if (isKey) yield* reach(item, steps, trail);
      if (picks(index) && (!isKey || rest.length)) yield* reach(item, rest, picked);
    }
    return;
  }
  for (const holder of elements(value)) {
    if (!isObject(holder)) {
      yield [holder, trail, true];
      continue;
    }
    if (isPosition(step) && picks(0) && rest.length) yield* reach(holder, rest, picked);
    for (const [key, inner] of Object.entries(holder)) {
      const below = stepsBelow(key.toLowerCase(), steps);
      // The object may be one element rather than a map of them, so `*` does not insist on objects inside it.
      if (below) for (const end of reach(inner, below, [...trail, key])) if (step !== EVERY || !end[2]) yield end;
    }
  }
}

/** Each value in the arguments that a rule applies to. Names match in any letter case, as some JSON readers' do. */
export function ruledValues(rules: Record<string, ArgRule>, args: JsonObject): RuledValue[] {
  const all = withSiblings(rules);
  const found: RuledValue[] = [];
  for (const [path, rule] of all) {
    for (const [value, trail, misshapen] of reach(args, stepsOf(path.toLowerCase()), [])) {
      const argument = trail.join(".");
      // Of rules on `to` and `To`, each takes the argument that is spelt as it is.
      const hasOwnRule = argument !== path && argument.toLowerCase() === path.toLowerCase() && all.has(argument);
      if (misshapen) {
        if (Object.hasOwn(rules, path)) found.push({ argument, value, rule, misshapen });
      } else if (!hasOwnRule && !isAbsent(value, path, rule))
        for (const element of rule.shell ? commandsIn(value, holdsLines(path)) : elements(value))
          found.push({ argument, value: element, rule });
    }
  }
  return found;
}
