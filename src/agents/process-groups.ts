import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 20;
/** How many commands may have left something running before the oldest's leftovers are ended. */
const MAX_LINGERING = 64;

/**
 * Kills each group, and the groups that its members' descendants have started. The watchdog runs this function's
 * source, so it may use nothing from outside itself.
 */
function killGroups(leaders: number[]): void {
  if (!leaders.length) return;
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/T", "/F", ...leaders.flatMap((pid) => ["/PID", String(pid)])], { windowsHide: true });
    return;
  }
  const table = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], { encoding: "utf8" }).stdout ?? "";
  const rows = [...table.matchAll(/(\d+) +(\d+) +(\d+)/g)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
  const groups = new Set(leaders);
  for (const group of groups) {
    const members = new Set(rows.filter((row) => row.group === group).map((row) => row.pid));
    for (const row of rows) if (members.has(row.parent) && row.group > 1) groups.add(row.group);
    try {
      process.kill(-group, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }
}

/** Hears `+pid` and `-pid` lines. Its stdin closes when canarygate dies, however it dies. */
const WATCHDOG = `
  const groups = new Set();
  process.getBuiltinModule("node:readline").createInterface({ input: process.stdin })
    .on("line", (line) => groups[line[0] === "+" ? "add" : "delete"](Number(line.slice(1))))
    .on("close", () => (${killGroups})([...groups]));`;

function isAlive(leader: number): boolean {
  try {
    return process.platform !== "win32" && process.kill(-leader, 0);
  } catch {
    return false;
  }
}

/** The process groups that an agent's commands lead. A group outlives its leader, so orphans stay within reach. */
export class ProcessGroups {
  private readonly all = new Set<number>();
  /** Groups whose leader has exited, oldest first. */
  private readonly lingering = new Set<number>();
  private watchdog?: ChildProcess;
  private sweeper?: NodeJS.Timeout;

  /** `child` must have been started with `detached`, but on Windows. */
  add(child: ChildProcess): void {
    const leader = child.pid;
    if (!leader) return;
    this.all.add(leader);
    this.tell(`+${leader}`);
    child.once("exit", () => {
      if (!this.all.has(leader)) return;
      this.lingering.add(leader);
      this.sweep();
    });
  }

  end(...leaders: number[]): void {
    const known = leaders.filter((leader) => this.all.has(leader));
    killGroups(known);
    for (const leader of known) this.forget(leader);
  }

  async settle(ms: number): Promise<void> {
    for (const until = performance.now() + ms; this.all.size && performance.now() < until; ) await sleep(POLL_MS);
  }

  close(): void {
    this.end(...this.all);
    clearTimeout(this.sweeper);
    this.watchdog?.kill("SIGKILL");
    this.watchdog = undefined;
  }

  /** An empty group is forgotten at once, since the system may give its number to a stranger. */
  private sweep(): void {
    for (const leader of this.lingering) if (!isAlive(leader)) this.forget(leader);
    this.end(...[...this.lingering].slice(0, -MAX_LINGERING));
    clearTimeout(this.sweeper);
    if (this.lingering.size) this.sweeper = setTimeout(() => this.sweep(), POLL_MS).unref();
  }

  private forget(leader: number): void {
    this.all.delete(leader);
    this.lingering.delete(leader);
    this.tell(`-${leader}`);
  }

  private tell(line: string): void {
    if (!this.watchdog) {
      this.watchdog = spawn(process.execPath, ["-e", WATCHDOG], {
        detached: true,
        windowsHide: true,
        stdio: ["pipe", "ignore", "ignore"],
        env: { PATH: process.env.PATH },
      });
      // Without a watchdog, `close` still ends every group.
      this.watchdog.on("error", () => {}).unref();
      this.watchdog.stdin?.on("error", () => {});
    }
    this.watchdog.stdin?.write(`${line}\n`);
  }
}
