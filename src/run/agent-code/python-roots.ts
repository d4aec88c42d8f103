// What a Python module's imports depend on, apart from its `import` lines.
import fs from "node:fs";
import path from "node:path";
import { isFile } from "../../process/files.js";

const PATH_CHANGE = /\bsys\.path\b.*/g;
const LITERAL = /["']([^"'\n]{1,300})["']/g;

/**
 * The folders that a file may add to `sys.path`. The expression is not evaluated, so its strings are tried against each
 * folder that it is likely to start from. A folder too many costs at most a file too many in the fingerprint.
 */
export function addedRoots(file: string, text: string, configDir: string): string[] {
  const starts = [configDir, ...["..", "../..", "../../.."].map((up) => path.resolve(file, up))];
  return (text.match(PATH_CHANGE) ?? []).flatMap((line) => {
    const parts = [...line.matchAll(LITERAL)].map(([, part = ""]) => part);
    return starts.map((start) => path.resolve(start, ...parts)).filter(fs.existsSync);
  });
}

/** The `__init__.py` of each package that holds the file. Importing the file runs them. */
export function enclosingPackages(file: string): string[] {
  const folder = path.dirname(file);
  const init = path.join(folder, "__init__.py");
  return folder !== file && isFile(init) ? [init, ...enclosingPackages(folder)] : [];
}
