// Control characters but for tab and line feed, format characters (bidi, zero-width, tags), and lone surrogates.
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cf}\p{Cs}\p{Zl}\p{Zp}\uFFFE\uFFFF]/gu;

/** Spells out every character that a terminal or parser would act on, or a reader would not see. */
export function printable(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/**
 * Defuses what CI runners read as commands in a log: GitHub's `::name` at the start of a line, and the `##[name]`
 * and `##vso[` forms that work anywhere in one.
 */
export function inertInLogs(text: string): string {
  return printable(text)
    .replace(/^([^\S\n]*):(?=:)/gm, "$1\\:")
    .replace(/##(?=\w*\[)/g, "#\\#");
}

/** Cuts a text to a length, and says how much is gone. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length)}… (${text.length - length} more characters)`;
}

/** Each run of white space, line breaks too, as one space. */
export const oneLine = (text: string): string => text.replace(/\s+/g, " ");

/** A whole number, with commas. `toLocaleString` would load locale data, which is slow. */
export const count = (value: number): string => String(value).replace(/(?<=^\d+)(?=(?:\d{3})+$)/g, ",");

export function plural(value: number, noun: string, many = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : many}`;
}
