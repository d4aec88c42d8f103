import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { cannotWrite } from "../store/write-whole.js";

/** A path in the shipped starter folder, which stands beside the bundle's. */
export function starterPath(name: string): string {
  return fileURLToPath(new URL(`../starter/${name}`, import.meta.url));
}

/** Writes a file unless something has its name already. Returns whether it did. */
export function writeNew(file: string, content: string | Uint8Array): boolean {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (fs.lstatSync(file, { throwIfNoEntry: false })) return false;
    fs.writeFileSync(file, content, { flag: "wx" });
    return true;
  } catch (error) {
    throw cannotWrite(file, error);
  }
}
