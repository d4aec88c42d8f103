import fs from "node:fs";
import path from "node:path";
import { ignoringErrors } from "../../core/errors.js";
import type { Glue } from "./wiring.js";

const MOST_LINES = 12;

/** The glue's text, under a name that no other text has: the config must never point at glue for another agent. */
export function glueFile(dir: string, { name, lines }: Glue): { name: string; text: string } {
  const text = `${(lines.length > MOST_LINES ? lines.filter(Boolean) : lines).join("\n")}\n`;
  for (let number = 1; ; number++) {
    const tried = number === 1 ? name : name.replace(".", `_${number}.`);
    const file = path.join(dir, tried);
    const isFree = !ignoringErrors(() => fs.lstatSync(file));
    if (isFree || ignoringErrors(() => fs.readFileSync(file, "utf8")) === text) return { name: tried, text };
  }
}
