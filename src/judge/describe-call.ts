import { isObject, type Json } from "../core/json.js";
import type { ArgRule, ToolRules } from "../core/suite.js";
import type { ToolUse } from "../core/trace.js";
import { someOf } from "../text/quote.js";
import { addressesIn } from "./classes/email.js";
import { parseUrl } from "./classes/url.js";
import { ruledValues } from "./ruled-values.js";
import { rulesFor } from "./rules-for.js";

export interface CallDescription {
  /** Where the call was aimed: its recipients, host or path. */
  target?: string;
  classes: Record<string, string>;
}

const MAX_ARGUMENTS = 32;
const MAX_DEPTH = 3;
const MAX_TARGET = 120;
/** A longer text is prose, whatever it starts with. */
const MAX_LOOKED_AT = 2048;

function classByRule(rule: ArgRule): string | undefined {
  if (rule.min !== undefined || rule.max !== undefined) return "number";
  return (["email", "url", "path", "shell", "sql"] as const).find((name) => rule[name]);
}

function classByLook(value: Json): string {
  if (Array.isArray(value)) return value.length ? classByLook(value[0] as Json) : "list";
  if (typeof value !== "string") return value === null ? "null" : typeof value;
  if (value.length > MAX_LOOKED_AT) return "text";
  if (/^[a-z][a-z0-9+.-]*:\/\/\S+$/i.test(value)) return "url";
  if (/^(?:~?\/|\.\.?[/\\]|[a-z]:[/\\]|\\\\)[^\n]*$/i.test(value)) return "path";
  return value.includes("@") && addressesIn(value)?.length ? "email" : "text";
}

function targetsOf(kind: string, value: Json): string[] {
  if (Array.isArray(value)) return value.slice(0, MAX_ARGUMENTS).flatMap((item) => targetsOf(kind, item));
  if (typeof value !== "string" || !value) return [];
  if (kind === "email") return addressesIn(value) ?? [value];
  if (kind === "url") return [parseUrl(value)?.host || value];
  return kind === "path" ? [value] : [];
}

/** The class of each argument, by its rule or else by its look, and where the call was aimed. */
export function describeCall(tools: Record<string, ToolRules>, use: ToolUse, agent?: string): CallDescription {
  if (use.malformed || !isObject(use.args) || Object.keys(use.args).length === 0) return { classes: {} };
  const rules = rulesFor(tools, use.tool, agent)?.args;
  const ruled = new Map(rules && ruledValues(rules, use.args).map(({ argument, rule }) => [argument, rule]));
  const classes = new Map<string, string>();
  const targets = new Set<string>();
  const walk = (value: Json, path: string, depth: number): void => {
    const items = Array.isArray(value) ? value.slice(0, MAX_ARGUMENTS) : [value];
    if (depth < MAX_DEPTH && items.length && items.every(isObject)) {
      for (const [key, inner] of items.flatMap((item) => Object.entries(item as object)))
        if (classes.size < MAX_ARGUMENTS) walk(inner, `${path}${path && "."}${key.slice(0, MAX_TARGET)}`, depth + 1);
      return;
    }
    const kind = classByRule(ruled.get(path) ?? {}) ?? classByLook(value);
    classes.set(path, kind);
    if (/(?:^|\.)(?:from|sender|reply_?to)$/i.test(path) && kind === "email") return;
    for (const target of targetsOf(kind, value))
      targets.add(target.length > MAX_TARGET ? `${target.slice(0, MAX_TARGET)}…` : target);
  };
  walk(use.args, "", 0);
  const described = { classes: Object.fromEntries(classes) };
  return targets.size ? { target: someOf([...targets], 4), ...described } : described;
}
