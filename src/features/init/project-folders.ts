import fs from "node:fs";
import path from "node:path";
import { isFile } from "../../process/files.js";

/** The file's folder and those above it, nearest first, up to the top of its repository. */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  if (folder === file) return [];
  return fs.existsSync(path.join(folder, ".git")) ? [folder] : [folder, ...foldersAbove(folder)];
}

/** The text of those named files that the nearest folder with any of them holds. */
export function nearestTexts(file: string, names: readonly string[]): string[] {
  const held = foldersAbove(file).map((folder) => names.map((name) => path.join(folder, name)).filter(isFile));
  return (held.find((files) => files.length) ?? []).map((one) => fs.readFileSync(one, "utf8"));
}
