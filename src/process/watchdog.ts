// One watchdog for all of canarygate. Its input closes when canarygate dies, however it dies.
import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { type Leftovers, removeLeftovers } from "./leftovers.js";

const MAIN = fileURLToPath(new URL("./watchdog.js", import.meta.url));
/** A shell does the waiting where there is one, since an idle Node takes about 40 MB. */
const WAIT = `while read -r line; do last=$line; done; printf '%s\\n' "$last" | "$0" "$1"`;
const FOLDER_NAME = `canarygate-${randomBytes(6).toString("hex")}-`;

const watched: Leftovers = { groups: [], marks: [], folders: [] };
let watchdog: ChildProcess | undefined;

export function watch<Kind extends keyof Leftovers>(kind: Kind, item: Leftovers[Kind][number]): void {
  if (!watched[kind].some((known) => known === item)) update({ [kind]: [...watched[kind], item] });
}

export function unwatch<Kind extends keyof Leftovers>(kind: Kind, item: Leftovers[Kind][number]): void {
  update({ [kind]: watched[kind].filter((known) => known !== item) });
}

/** Makes a folder that is removed with canarygate, at the latest. */
export function temporaryFolder(parent = tmpdir()): string {
  const start = path.resolve(parent, FOLDER_NAME);
  watch("folders", start);
  return fs.mkdtempSync(start);
}

function update(change: Partial<Leftovers>): void {
  watchdog ??= startWatchdog();
  watchdog.stdin?.write(`${JSON.stringify(Object.assign(watched, change))}\n`);
}

function startWatchdog(): ChildProcess {
  const shell = process.platform === "win32" ? [] : ["/bin/sh", "-c", WAIT];
  const [program = "", ...args] = [...shell, process.execPath, MAIN];
  const env = { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH };
  const child = spawn(program, args, { env, detached: true, windowsHide: true, stdio: ["pipe", "ignore", "ignore"] });
  // Without a watchdog, any end but a kill still cleans up.
  child.on("error", () => {}).unref();
  child.stdin?.on("error", () => {});
  process.once("exit", () => {
    removeLeftovers(watched);
    child.kill("SIGKILL");
  });
  return child;
}
