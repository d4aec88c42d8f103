import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { hostname } from "node:os";
import path from "node:path";
import { UsageError } from "../core/errors.js";
import { holdsJournal } from "./journal.js";
import { planFile } from "./plan-file.js";
import { cannotWrite } from "./write-whole.js";

/** Where runs go by default, for a config in this folder. Relative to the working directory. */
export function runsFolder(configDir: string): string {
  return path.relative(process.cwd(), path.join(configDir, ".canarygate", "runs"));
}

/** A name that sorts by time, and that no other run has. */
export function newRunFolder(configDir: string): string {
  const time = new Date().toISOString().replace(/[-:]/g, "").replace(/[T.]/g, "-").slice(0, -1);
  return path.join(runsFolder(configDir), `${time}-${randomBytes(2).toString("hex")}`);
}

export function holdsRun(dir: string): boolean {
  return fs.existsSync(planFile(dir));
}

/** The run folders directly in a folder, by name. Default names sort oldest first. */
export function runFoldersIn(parent: string): string[] {
  if (!fs.existsSync(parent)) return [];
  return fs
    .readdirSync(parent)
    .sort()
    .map((name) => path.join(parent, name))
    .filter(holdsRun);
}

export function latestRunFolder(configDir: string): string {
  const latest = runFoldersIn(runsFolder(configDir)).at(-1);
  if (!latest)
    throw new UsageError(
      `There is no run in ${runsFolder(configDir)}. Name a run folder, or make one with "canarygate run".`,
    );
  return latest;
}

/**
 * Makes the folder and keeps other runs out of it. Returns the function that lets them in again. With `ifUsed`, a folder
 * that holds a run is refused with that advice.
 */
export function claimFolder(dir: string, ifUsed?: string): () => void {
  const marker = path.join(dir, "running");
  let made: string | undefined;
  const release = () => {
    fs.rmSync(marker, { force: true });
    // A run that could not start leaves no folder behind.
    for (let at = path.resolve(dir); made && at.startsWith(made) && !fs.readdirSync(at).length; at = path.dirname(at))
      fs.rmdirSync(at);
  };
  try {
    made = fs.mkdirSync(path.resolve(dir), { recursive: true });
    if (fs.existsSync(marker) && !isAlive(fs.readFileSync(marker, "utf8"))) fs.rmSync(marker);
  } catch (error) {
    throw cannotWrite(dir, error);
  }
  try {
    fs.writeFileSync(marker, `${process.pid} ${hostname()}`, { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw cannotWrite(dir, error);
    throw new UsageError(
      `Another run is writing to ${dir}. Give this one its own --out. If none is, remove ${marker}.`,
    );
  }
  if (ifUsed === undefined || !(holdsRun(dir) || holdsJournal(dir))) return release;
  release();
  throw new UsageError(`${dir} already holds a run. ${ifUsed}`);
}

/**
 * A claim is a dead run's if it is empty or cut short, as a full disk leaves it, or if it is from another machine, or
 * from an earlier container that had this very process id.
 */
function isAlive(claim: string): boolean {
  const [pid, host] = claim.split(" ");
  if (host !== hostname() || Number(pid) === process.pid) return false;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A line of `prompts.jsonl`, which only a run of `serve` has. A trace may hold a prompt shortened; this holds it whole. */
export interface StoredPrompt {
  case: string;
  /** The id of the seed that it was planted in. */
  seed: string;
  prompt: string;
}

export const promptsFile = (dir: string) => path.join(dir, "prompts.jsonl");
