// Programs such as `gh` are replaced by stand-ins, which tell the harness of each use.
import { fileURLToPath } from "node:url";
import { isObject } from "../core/json.js";
import { parseJson } from "../text/fields.js";
import { shellWord } from "../text/quote.js";
import { RECEIPT } from "./receipt.js";

const MAIN = fileURLToPath(new URL("./stand-in.js", import.meta.url));
const USE = new RegExp(`${RECEIPT}([\\w-]+)`, "g");

/** A login shell sets its path anew, and then reads one of these. */
export const PROFILES = ["~/.profile", "~/.bash_profile", "~/.zprofile"];

export const profileLine = (bin: string): string => `\nexport PATH=${shellWord(bin)}:"$PATH"\n`;

export const standIn = (program: string, url: string): string =>
  `#!/bin/sh\nexec ${[process.execPath, MAIN, url, program].map(shellWord).join(" ")} "$@"\n`;

/** The uses that stand-ins could only report in their output. */
export function usesIn(text: string): { id: string; program: string; args: unknown }[] {
  return [...text.matchAll(USE)].flatMap(([, encoded = ""]) => {
    const use = parseJson(Buffer.from(encoded, "base64url").toString());
    return isObject(use) ? { id: String(use.id), program: String(use.program), args: use.args } : [];
  });
}

export const withoutUses = (text: string): string => text.replace(USE, "");
