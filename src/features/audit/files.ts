import fs from "node:fs";
import path from "node:path";
import { ignoringErrors, UsageError } from "../../core/errors.js";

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
    const names = ignoringErrors(() => fs.readdirSync(entry));
    if (!names && (named || !isPipe(entry))) files.push(entry);
    for (const name of names?.sort() ?? []) if (!name.startsWith(".")) visit(path.join(entry, name), false);
  }

  for (const given of paths) visit(given, true);
  return files;
}

/** Opening a pipe waits for a writer, who may never come. */
const isPipe = (entry: string) => ignoringErrors(() => fs.statSync(entry).isFIFO());

const realPath = (entry: string) => ignoringErrors(() => fs.realpathSync.native(entry)) ?? path.resolve(entry);
