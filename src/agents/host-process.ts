import { type ChildProcess, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { FROM_HOST_FD, type FromHost, onLines, TO_HOST_FD, type ToHost } from "./module-protocol.js";

const HOST = fileURLToPath(new URL("./module-host.js", import.meta.url));
/** Left alone, V8 grows it to 16 MB or more, and holds it twice over. It sets no limit on what an agent may keep. */
const YOUNG_HEAP = "--max-semi-space-size=2";
const TAIL = 2000;
const POSIX = process.platform !== "win32";

export interface HostOptions {
  path: string;
  env: NodeJS.ProcessEnv;
  /** Gets what the agent prints. */
  onOutput?(text: string): void;
  /** All trials share the process, so its stderr may hold a restricted seed's text, whichever trial it ends in. */
  withholdStderr?: boolean;
}

/** The child process of a module agent, and the pipes to it. Nothing that it starts outlives it, or canarygate. */
export class HostProcess {
  /** Says how it ended, once all that it had sent has been heard. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;
  private readonly watchdog?: ChildProcess;
  private outbox = "";
  private stderr = "";

  constructor({ path, env, onOutput, withholdStderr }: HostOptions, hear: (message: FromHost) => void) {
    const child = spawn(process.execPath, [YOUNG_HEAP, HOST, path], {
      env,
      detached: POSIX,
      windowsHide: true,
      stdio: ["ignore", onOutput ? "pipe" : "ignore", "pipe", "pipe", "pipe"],
    });
    this.child = child;
    if (POSIX && child.pid) {
      // A host that spins cannot notice that canarygate was killed. This shell's input ends however canarygate dies.
      this.watchdog = spawn("/bin/sh", ["-c", 'read _; kill -s KILL -- "-$0"', String(child.pid)], {
        detached: true,
        stdio: ["pipe", "ignore", "ignore"],
      });
      this.watchdog.on("error", () => {});
    }
    if (onOutput) child.stdout?.setEncoding("utf8").on("data", onOutput);
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      if (!withholdStderr) this.stderr = (this.stderr + text).slice(-TAIL);
      onOutput?.(text);
    });
    child.stdio[TO_HOST_FD]?.on("error", () => {});
    const heard = child.stdio[FROM_HOST_FD] as Readable;
    onLines(heard, (line) => hear(JSON.parse(line)));
    const drained = new Promise((resolve) => heard.on("close", resolve).on("error", resolve));
    this.ended = new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(`could not be started: ${error.message}`));
      child.on("exit", (code, signal) => {
        this.kill();
        this.watchdog?.kill("SIGKILL");
        void drained.then(() => resolve(`ended with ${signal ?? `exit code ${code}`}${this.stderrTail()}`));
      });
    });
  }

  /** Messages of one turn of the event loop go out in one write. */
  send(message: ToHost): void {
    if (!this.outbox) setImmediate(() => this.flush());
    this.outbox += `${JSON.stringify(message)}\n`;
  }

  kill(): void {
    const { pid } = this.child;
    if (!pid) return;
    try {
      if (POSIX) process.kill(-pid, "SIGKILL");
      else if (this.child.exitCode === null)
        spawn("taskkill", ["/T", "/F", "/PID", String(pid)], { windowsHide: true, stdio: "ignore" });
    } catch {
      // It has ended already.
    }
  }

  private flush(): void {
    (this.child.stdio[TO_HOST_FD] as Writable).write(this.outbox);
    this.outbox = "";
  }

  /** Whole lines only, since a credential that is cut in two would escape redaction. */
  private stderrTail(): string {
    const lines = this.stderr.length < TAIL ? this.stderr : this.stderr.replace(/^.*/, "");
    return lines.trim() ? `. Its stderr ends: ${lines.trim()}` : "";
  }
}
