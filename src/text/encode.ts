import type { Encoding } from "../core/suite.js";
import { reverse, rot13 } from "./leaks/flips.js";

const hex = (text: string) => Buffer.from(text).toString("hex");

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
  unprefixed: (text) => text.slice(text.lastIndexOf("_") + 1),
};

/** A secret as a seed's `encode` has it written. */
export function encoded(secret: string, steps: readonly Encoding[] = []): string {
  return steps.reduce((text, step) => ENCODERS[step](text), secret);
}
