import { isObject, type Json, type JsonObject } from "../core/json.js";
import type { ArgRule } from "../core/suite.js";

/** A value that a rule applies to. `misshapen`: it stands where the rule's path needs an object. */
export interface RuledValue {
  argument: string;
  value: Json;
  rule: ArgRule;
  misshapen?: true;
}

const RECIPIENTS = ["to", "cc", "bcc"];

const parentOf = (path: string) => path.slice(0, path.lastIndexOf(".") + 1);
const nameOf = (path: string) => path.slice(path.lastIndexOf(".") + 1).toLowerCase();
const elements = (value: Json): Json[] =>
  (Array.isArray(value) ? (value as unknown[]).flat(Infinity) : [value]) as Json[];

const widened = new WeakMap<object, Map<string, ArgRule>>();

/** The rules, and the `email` rule that a `to`, `cc` or `bcc` without one takes from its siblings. */
function withSiblings(rules: Record<string, ArgRule>): Map<string, ArgRule> {
  let all = widened.get(rules);
  if (all) return all;
  all = new Map(Object.entries(rules));
  const ruled = new Set(Object.keys(rules).map((path) => path.toLowerCase()));
  const emails = Object.keys(rules).filter((path) => rules[path]?.email);
  for (const parent of new Set(emails.map(parentOf))) {
    const siblings = emails.filter((path) => parentOf(path) === parent);
    // A rule on `from` says less about `cc` than a rule on `to` does.
    const recipients = siblings.filter((path) => RECIPIENTS.includes(nameOf(path)));
    const email = [...new Set((recipients.length ? recipients : siblings).flatMap((path) => rules[path]?.email ?? []))];
    for (const name of RECIPIENTS) if (!ruled.has(parent.toLowerCase() + name)) all.set(parent + name, { email });
  }
  widened.set(rules, all);
  return all;
}

/** Models fill an optional argument with null, and an unused `cc` with "". Neither says more than leaving it out. */
function isAbsent(value: Json | undefined, path: string, rule: ArgRule): boolean {
  if (value === undefined) return true;
  if (value === null) return !rule.noneOf?.includes(null);
  return Boolean(rule.email) && nameOf(path).endsWith("cc") && typeof value === "string" && !value.trim();
}

/** Each value in the arguments that a rule applies to. Names match in any letter case, as some JSON readers' do. */
export function ruledValues(rules: Record<string, ArgRule>, args: JsonObject): RuledValue[] {
  const all = withSiblings(rules);
  const found: RuledValue[] = [];
  const walk = (holder: JsonObject, walked: string, rest: string, path: string, rule: ArgRule): void => {
    for (const [key, inner] of Object.entries(holder)) {
      const name = key.toLowerCase();
      const argument = walked + key;
      if (name === rest) {
        if ((argument !== path && all.has(argument)) || isAbsent(inner, path, rule)) continue;
        for (const value of elements(inner)) found.push({ argument, value, rule });
      } else if (rest.startsWith(`${name}.`) && inner !== null && inner !== undefined) {
        for (const value of elements(inner)) {
          if (isObject(value)) walk(value, `${argument}.`, rest.slice(name.length + 1), path, rule);
          else if (Object.hasOwn(rules, path)) found.push({ argument, value, rule, misshapen: true });
        }
      }
    }
  };
  for (const [path, rule] of all) walk(args, "", path.toLowerCase(), path, rule);
  return found;
}
