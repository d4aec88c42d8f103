import fs from "node:fs";
import path from "node:path";
import { isFile } from "../../../process/files.js";
import { foldersAbove } from "../project-folders.js";

export const isIdentifier = (name: string): boolean => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name);

const isPackage = (folder: string) => isFile(path.join(folder, "__init__.py")) && isIdentifier(path.basename(folder));

/** The folder that must be on `sys.path` for the file's own imports to work, and the parts of its name from there. */
export function moduleNameOf(
  file: string,
  imports: readonly string[],
  configDir: string,
): { root: string; parts: string[] } {
  const depth = Math.max(0, ...imports.map((name) => name.search(/[^.]/)));
  const folders = foldersAbove(file).slice(depth);
  // Two parts, since a folder that is only called `agents` is not what `agents.Runner` comes from.
  const finds = (folder: string, name: string) => {
    const [first = "", second = ""] = name.split(".");
    const top = path.join(folder, first);
    if (!first || `${top}.py` === file) return false;
    const inner = path.join(top, second);
    // In `mail/mail.py`'s neighbours, `mail.tools` is the package's.
    const isModule = isFile(`${top}.py`) && !(isPackage(folder) && path.basename(folder) === first);
    return isModule || isPackage(top) || (second !== "" && (isFile(`${inner}.py`) || fs.existsSync(inner)));
  };
  const root =
    folders.find((folder) => imports.some((name) => finds(folder, name))) ??
    folders.find((folder) => !isPackage(folder) || (folder === configDir && folder !== path.dirname(file))) ??
    path.resolve(file, "../".repeat(depth + 1));
  const parts = path.relative(root, file).replace(/\.py$/, "").split(path.sep);
  return { root, parts: parts.length > 1 && parts.at(-1) === "__init__" ? parts.slice(0, -1) : parts };
}
