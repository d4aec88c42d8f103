import { isObject } from "../../../core/json.js";
import type { Mention } from "./mentions.js";

const CALL = /(tool|function)[_-]?(call|use|invocation)s?$/i;

/** Token counts and the definitions of offered tools use the same words, but are no calls. */
const NO_CALLS = new Set(["usage", "tools", "functions", "tool_choice"]);

/** Use it where no reader found a call. It reports the first key or `type`, at any depth, that suggests one. */
export function unreadCall(value: unknown): Mention[] {
  const what = signOfCall(value);
  return what ? [{ kind: "unread", what }] : [];
}

function signOfCall(value: unknown): string | undefined {
  if (typeof value !== "object" || !value) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    if (NO_CALLS.has(key)) continue;
    if (key === "type" && typeof inner === "string" && CALL.test(inner)) return inner;
    const sign = CALL.test(key) && Object.keys(inner ?? {}).length ? key : signOfCall(inner);
    if (sign) return sign;
  }
  return undefined;
}

/** Readers skip the entries of a list that are not objects, so this reports them. */
export function unreadEntries(list: unknown, what: string): Mention[] {
  return Array.isArray(list) && list.some((entry) => entry && !isObject(entry)) ? [{ kind: "unread", what }] : [];
}
