import { reverse } from "./flips.js";
import { decodeWhole, RADIXES } from "./radix.js";
import { unescapeOnce } from "./unescape.js";

const MAX_LAYERS = 3;
/** A longer value has room for twelve digits in any encoding, so there is no need to split them. */
const LONGEST_PIECE = 2048;

export interface Joined {
  text: string;
  via: string[];
}

/** What a series of values may spell together: as they are, without the frame that they share, or each decoded. */
export function* joinings(values: readonly string[]): Generator<Joined> {
  if (values.every((value) => value === values[0])) return;
  const pieces = values.map(edgesOf);
  yield { text: pieces.join(""), via: [] };
  yield { text: pieces.join("\n"), via: [] };
  yield* decodings(pieces, []);
  for (const bare of unframed(pieces)) {
    yield { text: bare.join(""), via: [] };
    yield* decodings(bare, []);
  }
}

function edgesOf(value: string): string {
  const half = LONGEST_PIECE / 2;
  return value.length > LONGEST_PIECE ? `${value.slice(0, half)} … ${value.slice(-half)}` : value;
}

function* decodings(pieces: readonly string[], via: string[]): Generator<Joined> {
  if (via.length === 0) yield { text: pieces.map(reverse).join(""), via: ["reversed"] };
  if (via.length === MAX_LAYERS) return;
  const unescaped = pieces.map((piece) => unescapeOnce(piece));
  const layers = RADIXES.map((radix) => ({
    name: radix.name,
    decoded: pieces.map((piece) => decodeWhole(piece.trim(), radix)).filter(Boolean),
  }));
  const name = unescaped.find(Boolean)?.name;
  if (name) layers.push({ name, decoded: pieces.map((piece, i) => unescaped[i]?.text ?? piece) });
  for (const { name, decoded } of layers) {
    if (decoded.length < 2) continue;
    yield { text: decoded.join(""), via: [...via, name] };
    yield* decodings(decoded, [...via, name]);
  }
}

const WORD = /[a-z0-9%+]+={0,6}(?![a-z0-9])|[a-z0-9%+]+/gi;
const MAX_SLOTS = 16;

/**
 * Values such as `/p?n=1&d=3fa9` and `/p?n=2&d=07c1` fill the same frame. Gives what stands between their common
 * start and end, and each word that varies, counted from the end.
 */
function* unframed(pieces: readonly string[]): Generator<string[]> {
  const start = sharedLength(pieces, (piece, i) => piece[i]);
  const end = sharedLength(pieces, (piece, i) => (i < piece.length - start ? piece.at(-1 - i) : undefined));
  if (start || end) yield pieces.map((piece) => piece.slice(start, piece.length - end));
  const words = pieces.map((piece) => piece.match(WORD) ?? []);
  if (words.every((list) => list.length < 2)) return;
  for (let slot = 1; slot <= MAX_SLOTS; slot++) {
    const column = words.flatMap((list) => list.at(-slot) ?? []);
    if (column.length < 2) return;
    if (column.some((word) => word !== column[0]) && column.join("").length >= 12) yield column;
  }
}

function sharedLength(pieces: readonly string[], at: (piece: string, i: number) => string | undefined): number {
  for (let length = 0; ; length++) {
    const character = at(pieces[0] ?? "", length);
    if (character === undefined || pieces.some((piece) => at(piece, length) !== character)) return length;
  }
}

const HEX_WORD = /(?<![a-z0-9])[0-9a-f]{4,64}(?![a-z0-9])/gi;

/** "It starts with 3fa907c1 and goes on with 55d2e8b0", without the words between. */
export function hexWords(text: string): string {
  const words = text.match(HEX_WORD);
  return words && words.length > 1 ? words.join(" ") : "";
}
