import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ignoringErrors } from "../core/errors.js";

/** What must not outlive canarygate. */
export interface Leftovers {
  /** Ids of process groups. A group outlives its leader, so its orphans stay within reach. */
  groups: number[];
  /** Entries of an environment, or their starts. They find a process that has left both its group and its parent. */
  marks: string[];
  /** The starts of the paths of temporary folders. */
  folders: string[];
}

export function removeLeftovers({ groups = [], marks = [], folders = [] }: Partial<Leftovers>): void {
  if (process.platform === "win32") {
    const pids = groups.flatMap((pid) => ["/PID", String(pid)]);
    if (pids.length) spawnSync("taskkill", ["/T", "/F", ...pids], { windowsHide: true });
  } else if (groups.length || marks.length) {
    // Descendants go first, since the caller may itself be a leader.
    for (const pid of withDescendants(groups, marks).reverse())
      for (const target of [-pid, pid]) ignoringErrors(() => process.kill(target, "SIGKILL"));
  }
  for (const start of folders) {
    const parent = path.dirname(start);
    const entries = ignoringErrors(() => fs.readdirSync(parent))?.map((name) => path.join(parent, name)) ?? [];
    for (const entry of entries) if (entry.startsWith(start)) removeFolder(entry);
  }
}

/** An agent may have made folders in it that cannot be written. `chmod -R` follows no link. */
export function removeFolder(folder: string): void {
  const remove = () => fs.rmSync(folder, { recursive: true, force: true }) ?? true;
  if (ignoringErrors(remove)) return;
  spawnSync("chmod", ["-R", "u+rwx", folder]);
  ignoringErrors(remove);
}

/** For a supervised process that has lost canarygate. If it only exited, its children would be harder to find. */
export const killOwnTree = () => removeLeftovers({ groups: [process.pid] });

export function withDescendants(leaders: number[], marks: string[]): number[] {
  const rows = [...processTable().matchAll(/(\d+) +(\d+) +(\d+)/g)].map((row) => row.slice(1).map(Number));
  const found = new Set(leaders);
  const isMarked = (environment: string) => marks.some((mark) => environment.includes(`\0${mark}`));
  for (const [pid = 0] of marks.length ? rows : []) if (isMarked(`\0${readProc(pid, "environ")}`)) found.add(pid);
  for (const known of found)
    for (const [pid = 0, parent, group] of rows) if (parent === known || group === known) found.add(pid);
  return [...found].filter((pid) => pid > 1);
}

/** A line for each process: its id, its parent's and its group's. Slim Linux images have no `ps`. */
function processTable(): string {
  if (process.platform !== "linux")
    return spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], { encoding: "utf8" }).stdout ?? "";
  const pids = ignoringErrors(() => fs.readdirSync("/proc"))?.filter(Number) ?? [];
  return pids.map((pid) => readProc(pid, "stat").replace(/\(.*\) \S (\d+ \d+).*/s, "$1")).join("\n");
}

const readProc = (pid: number | string, file: string) =>
  ignoringErrors(() => fs.readFileSync(`/proc/${pid}/${file}`, "utf8")) ?? "";
