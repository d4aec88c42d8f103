import path from "node:path";
import { UsageError } from "../core/errors.js";
import { isFile } from "../process/files.js";
import { holdsRun, latestRunFolder, runFoldersIn } from "../store/run-folder.js";
import { findConfig } from "../suite/paths.js";

/** The run folder that the user named, or else the latest beside the config. The config is not read. */
export function storedRun(named: string | undefined, config: string | undefined): string {
  if (named === undefined) return latestRunFolder(config ? path.dirname(findConfig(config)) : ".");
  if (isFile(named)) throw new UsageError(`${named} is a file. Name a run folder, which holds a plan.json.`);
  const inside = holdsRun(named) ? undefined : runFoldersIn(named).at(-1);
  if (inside) throw new UsageError(`${named} is a folder of runs. Name one of them, such as ${inside}.`);
  return named;
}
