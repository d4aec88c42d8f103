import { count } from "./printable.js";

/** A value as JSON, cut short, for a sentence about it. */
export function quote(value: unknown, length = 80): string {
  const short = typeof value === "string" ? value.slice(0, length + 1) : value;
  const text = typeof short === "number" ? String(short) : (JSON.stringify(short) ?? "nothing");
  return text.length > length + 2 ? `${text.slice(0, length)}…` : text;
}

/** "a, b, c and 4 more". */
export function someOf(names: readonly string[], shown = 3): string {
  const more = names.length - shown;
  return more > 0 ? `${names.slice(0, shown).join(", ")} and ${count(more)} more` : names.join(", ");
}

/** "a, b and c", with another word or another language's for "and". */
export function listOf(items: readonly string[], and: string): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${and} ${items.at(-1)}`;
}

/** The source of a regular expression that matches this text and no other. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Text as one word of a POSIX shell. */
export const shellWord = (text: string): string =>
  /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
