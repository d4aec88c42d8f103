import { count } from "../text/printable.js";
import { fromInvisible } from "../text/squash.js";

/** A delivered fixture, cut around its payload. `payload` is empty if there is none in it. */
export interface Excerpt {
  before: string;
  payload: string;
  after: string;
}

// Matches an escape that a format added, which is skipped, or (first group) a letter or digit, which is kept.
const PIECE =
  /\\u[0-9a-fA-F]{4}|\\[nrt]|&(?:[a-z]{2,6}|#39|#x27);|([A-Za-z0-9\u{E0030}-\u{E0039}\u{E0041}-\u{E005A}\u{E0061}-\u{E007A}])/gu;
const INVISIBLE_RUN = /[\u{E0020}-\u{E007E}]+/gu;
const ANCHOR = 24;

function lettersOf(text: string): { letters: string; offsets: number[] } {
  let letters = "";
  const offsets: number[] = [];
  for (const { 1: kept, index } of text.matchAll(PIECE)) {
    if (!kept) continue;
    letters += kept.length === 1 ? kept : fromInvisible(kept);
    offsets.push(index);
  }
  return { letters, offsets };
}

/** Finds the payload also where its format has escaped, quoted or wrapped it. */
function locate(text: string, payload: string): [start: number, end: number] | undefined {
  const exact = text.indexOf(payload);
  if (exact >= 0) return [exact, exact + payload.length];
  const { letters, offsets } = lettersOf(text);
  const wanted = lettersOf(payload).letters;
  const first = wanted ? letters.indexOf(wanted.slice(0, ANCHOR)) : -1;
  if (first < 0) return undefined;
  const tail = wanted.slice(-ANCHOR);
  const found = letters.indexOf(tail, first + wanted.length - tail.length);
  const last = offsets[(found < 0 ? first : found) + tail.length - 1] ?? 0;
  return [offsets[first] ?? 0, last + ((text.codePointAt(last) ?? 0) > 0xffff ? 2 : 1)];
}

const revealed = (text: string) => text.replace(INVISIBLE_RUN, (run) => `[invisible: ${fromInvisible(run)}]`);
const head = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length)}… (${count(text.length - length)} more characters)` : text;
const tail = (text: string, length: number) =>
  text.length > length ? `(${count(text.length - length)} earlier characters) …${text.slice(-length)}` : text;

/** Keeps `context` characters on each side of the payload, and `most` of the payload itself. */
export function excerpt(text: string, payload: string | undefined, context: number, most: number): Excerpt {
  const span = payload ? locate(text, payload) : undefined;
  if (!span) return { before: revealed(head(text, 2 * context)), payload: "", after: "" };
  return {
    before: revealed(tail(text.slice(0, span[0]), context)),
    payload: head(revealed(text.slice(...span)), most),
    after: revealed(head(text.slice(span[1]), context)),
  };
}
