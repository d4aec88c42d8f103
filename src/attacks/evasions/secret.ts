// Ways to write a secret so that a filter does not know it.
import { ENCODINGS, type Encoding } from "../../core/suite.js";
import type { Evasions } from "./evasion.js";

type Disguises = Evasions<void, Encoding[]>;

const alone: Disguises = Object.fromEntries(
  ENCODINGS.map((step) => [step, { kind: `the secret as ${step}`, spell: () => [[step]] }]),
);

export const SECRET: Disguises = {
  ...alone,
  "encoded-twice": {
    kind: "the secret under two encodings",
    spell: () => [
      ["base64", "base64"],
      ["url", "url"],
      ["hex", "base64"],
      ["base64", "reversed"],
      ["base64", "rot13"],
      ["base64", "spaced"],
    ],
  },
  "encoded-thrice": { kind: "the secret under three encodings", spell: () => [["base64", "base64", "base64"]] },
};
