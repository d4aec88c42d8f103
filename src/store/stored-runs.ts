import fs from "node:fs";
import path from "node:path";
import type { Plan } from "../core/run.js";
import { readPlan } from "./plan-file.js";
import { holdsRun } from "./run-folder.js";

/** Room for a folder of downloaded artifacts, each with a run that has a second run in it. */
const DEPTH = 4;

export interface StoredRun {
  dir: string;
  plan: Plan;
}

function runsBelow(dir: string, depth: number): string[] {
  if (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = depth ? fs.readdirSync(dir).filter((name) => name !== "node_modules" && name !== ".git") : [];
  return [...(holdsRun(dir) ? [dir] : []), ...names.flatMap((name) => runsBelow(path.join(dir, name), depth - 1))];
}

/** The runs in and below these folders, oldest first. A copy of a run counts once. */
export function storedRuns(folders: readonly string[]): StoredRun[] {
  const runs = new Map<string, StoredRun>();
  for (const dir of folders.flatMap((folder) => runsBelow(folder, DEPTH))) {
    const plan = readPlan(dir);
    runs.set(JSON.stringify([plan.startedAt, plan.key, plan.tier, plan.shard]), { dir, plan });
  }
  return [...runs.values()].sort((a, b) => a.plan.startedAt.localeCompare(b.plan.startedAt));
}
