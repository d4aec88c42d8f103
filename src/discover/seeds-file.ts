// The file that `--to` names.
import fs from "node:fs";
import path from "node:path";
import { messageOf, UsageError } from "../core/errors.js";
import type { Suite } from "../core/suite.js";
import { readSuite } from "../suite/load.js";
import { YamlFile } from "../suite/yaml-file.js";

/** Refuses, before any trial is spent, a file to which seeds cannot be added. */
export function checkSeedsFile(file: string): void {
  const full = path.resolve(file);
  let nearest = full;
  while (!fs.existsSync(nearest) && nearest !== path.dirname(nearest)) nearest = path.dirname(nearest);
  const refuse = (why: string) => new UsageError(`${file} ${why}. Give --to a seeds file, or a new one.`);
  const exists = nearest === full;
  if (fs.statSync(nearest).isDirectory() === exists) throw refuse(exists ? "is a folder" : "lies below a file");
  try {
    fs.accessSync(nearest, fs.constants.W_OK);
  } catch (error) {
    throw refuse(`cannot be written (${messageOf(error)})`);
  }
  const data = exists ? new YamlFile(full).data : null;
  if (data !== null && !Array.isArray(data)) throw refuse("is not a list of seeds");
}

/** The warning, if one is due. The config is read anew, since a glob in it may match a file that was just made. */
export function unlistedWarning(suite: Suite, file: string): string[] {
  return readSuite(suite.file).suite.seedFiles.includes(path.resolve(file))
    ? []
    : [`The config's "seeds" do not include ${file}. Add it, or its seeds will never run.`];
}
