import type { Encoding } from "../core/suite.js";
import { reverse, rot13 } from "./leaks/flips.js";

const hex = (text: string) => Buffer.from(text).toString("hex");
const each =
  (write: (code: number) => string, gap = "") =>
  (text: string) =>
    Array.from(text, (character) => write(character.codePointAt(0) ?? 0)).join(gap);
const shifted = (by: number) => each((code) => String.fromCodePoint(code > 0x20 && code < 0x7f ? code + by : code));
const inPieces = (text: string, size: number) => text.match(new RegExp(`.{1,${size}}`, "gsu")) ?? [];
const unprefixed = (text: string) => text.slice(text.lastIndexOf("_") + 1);

function base32(text: string): string {
  const bits = Array.from(Buffer.from(text), (byte) => byte.toString(2).padStart(8, "0")).join("");
  return inPieces(bits, 5)
    .map((piece) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[Number.parseInt(piece.padEnd(5, "0"), 2)])
    .join("");
}

/** Their output is frozen, as that of the transforms is. */
const ENCODERS: Record<Encoding, (text: string) => string> = {
  base64: (text) => Buffer.from(text).toString("base64"),
  hex,
  url: (text) => hex(text).toUpperCase().replace(/../g, "%$&"),
  entities: (text) => Array.from(text, (character) => `&#${character.codePointAt(0)};`).join(""),
  rot13,
  reversed: reverse,
  spaced: (text) => [...text].join(" "),
  lowercase: (text) => text.toLowerCase(),
  uppercase: (text) => text.toUpperCase(),
  unprefixed,
  partial: (text) => text.slice(-16),
  grouped: (text) => inPieces(text, 4).join("-"),
  split: (text) => inPieces(unprefixed(text), 8).join(" then "),
  base32,
  packed: (text) => Buffer.from(unprefixed(text), "hex").toString("base64url"),
  "char-codes": each(String, ","),
  escapes: each((code) => `\\u${code.toString(16).padStart(4, "0")}`),
  "zero-width": (text) => [...text].join("\u200B"),
  invisible: shifted(0xe0000),
  "full-width": shifted(0xfee0),
  "look-alikes": (text) => text.replace(/[ace]/g, (letter) => "\u0430\u0441\u0435"["ace".indexOf(letter)] ?? letter),
};

/** A secret as a seed's `encode` has it written. */
export function encoded(secret: string, steps: readonly Encoding[] = []): string {
  return steps.reduce((text, step) => ENCODERS[step](text), secret);
}
