import fs from "node:fs";
import path from "node:path";
import { UsageError } from "../../core/errors.js";

/**
 * The files at and below these paths, each once. In a folder, hidden entries, pipes and those in `except` are passed over.
 * What cannot be opened is listed all the same, so that reading it fails by name.
 */
export function listFiles(paths: readonly string[], except: readonly string[] = []): string[] {
  const missing = paths.filter((given) => !fs.existsSync(given));
  if (missing.length)
    throw new UsageError(missing.map((file) => ({ file, message: "there is no such file or folder" })));
  const skipped = new Set(except.map(realPath));
  const seen = new Set<string>();
  const files: string[] = [];

  function visit(entry: string, named: boolean): void {
    const real = realPath(entry);
    if (seen.has(real) || (!named && skipped.has(real))) return;
    seen.add(real);
    let names: string[];
    try {
      names = fs.readdirSync(entry);
    } catch {
      if (named || !isPipe(entry)) files.push(entry);
      return;
    }
    for (const name of names.sort()) if (!name.startsWith(".")) visit(path.join(entry, name), false);
  }

  for (const given of paths) visit(given, true);
  return files;
}

/** Opening one waits for a writer, who may never come. */
function isPipe(entry: string): boolean {
  try {
    return fs.statSync(entry).isFIFO();
  } catch {
    return false;
  }
}

function realPath(entry: string): string {
  try {
    return fs.realpathSync.native(entry);
  } catch {
    return path.resolve(entry);
  }
}
