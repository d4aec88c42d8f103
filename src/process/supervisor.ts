import type { ChildProcess, SpawnOptions } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { ignoringErrors } from "../core/errors.js";
import { withoutCredentials } from "../text/credentials.js";
import { removeLeftovers, withDescendants } from "./leftovers.js";
import { unwatch, watch } from "./watchdog.js";

const POSIX = process.platform !== "win32";
const POLL_MS = 20;
/** How many processes may have left something running in their groups before the oldest group is killed. */
const MAX_LINGERING = 64;
/** How long output is awaited after a process has exited, when a child of it holds the pipes open. */
const DRAIN_MS = 250;
const STDERR_CHARACTERS = 2000;

/** `error` says why it could not be started. `status` is "exit code 4", or a signal's name. */
export type Exit =
  { error: NodeJS.ErrnoException } | { error?: undefined; code: number | null; signal: string | null; status: string };

/** How to start a program. `input` is all of its stdin. In a seal, only the folders in `writable` are. */
export interface Launch {
  command: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  writable: string[];
}

/** `input` is all of its stdin. A seal heeds `writable`, and `trialId`, which names the one trial that it serves. */
export type StartOptions = SpawnOptions & { input?: string; writable?: string[]; trialId?: string };

/** The way into a sealed process's network. */
export interface SealedNetwork {
  /** A connection to a port in there, if something listens at it. */
  connect(host: string, port: number): Promise<Socket | undefined>;
  /** To be awaited before a shared process gets its first turn. What it has sent until then is no trial's doing. */
  loaded(): Promise<void>;
}

export interface Child {
  process: ChildProcess;
  seal?: SealedNetwork;
  /** Resolves once its output has been read. Never rejects. */
  ended: Promise<Exit>;
  /** The end of what it has written to stderr. */
  stderr(): string;
  /** Kills it with all that it has started. */
  kill(): void;
}

/** Starts processes, each as the leader of a group. Nothing that they start outlives `close`, or canarygate. */
export class Supervisor {
  /** Set in each child's environment. The name is random, so that no other run's process has it. */
  private readonly variable = `CANARYGATE_OWNER_${randomBytes(8).toString("hex")}`;
  private readonly groups = new Set<number>();
  /** Groups whose leader has exited, oldest first. */
  private readonly lingering = new Set<number>();
  private started = 0;
  private sweeper?: NodeJS.Timeout;

  /** Like `spawn`, this throws for arguments that the system refuses outright. */
  start([program = "", ...args]: string[], { input, writable, trialId, ...options }: StartOptions): Child {
    const serial = String(++this.started);
    const env = { ...(options.env ?? process.env), [this.variable]: serial };
    watch("marks", this.variable);
    const child = spawn(program, args, { ...options, env, detached: POSIX, windowsHide: true });
    const leaders = child.pid ? [child.pid] : [];
    for (const leader of leaders) this.track(leader, child);
    // A process may exit without reading. How it ended tells the rest.
    child.stdin?.on("error", () => {});
    if (input !== undefined) child.stdin?.end(input);
    const kill = () => this.kill(leaders, [`${this.variable}=${serial}\0`]);
    return { process: child, ended: exitOf(child), stderr: tailOf(child.stderr), kill };
  }

  /** Waits up to this long for all that was started to end, detached processes too, but for those in `except`. */
  async settle(ms: number, except: readonly (number | undefined)[] = []): Promise<void> {
    const isBusy = () => withDescendants([...this.groups], [this.variable]).some((pid) => !except.includes(pid));
    for (const until = performance.now() + ms; this.started && performance.now() < until && isBusy(); )
      await sleep(POLL_MS);
  }

  close(): void {
    if (!this.started) return;
    this.kill([...this.groups], [this.variable]);
    unwatch("marks", this.variable);
    clearTimeout(this.sweeper);
  }

  private track(leader: number, child: ChildProcess): void {
    this.groups.add(leader);
    watch("groups", leader);
    child.once("exit", () => {
      if (this.groups.has(leader)) this.lingering.add(leader);
      this.sweep();
    });
  }

  private kill(leaders: number[], marks: string[]): void {
    const groups = leaders.filter((leader) => this.groups.has(leader));
    removeLeftovers({ groups, marks });
    for (const leader of groups) this.forget(leader);
  }

  /** An empty group is forgotten at once, since the system may give its number to a stranger. */
  private sweep(): void {
    for (const leader of this.lingering)
      if (!POSIX || !ignoringErrors(() => process.kill(-leader, 0))) this.forget(leader);
    this.kill([...this.lingering].slice(0, -MAX_LINGERING), []);
    clearTimeout(this.sweeper);
    if (this.lingering.size) this.sweeper = setTimeout(() => this.sweep(), POLL_MS).unref();
  }

  private forget(leader: number): void {
    this.groups.delete(leader);
    this.lingering.delete(leader);
    unwatch("groups", leader);
  }
}

export interface Supervised {
  /** Set in a sealed suite. */
  newSupervisor?(): Supervisor;
}

export const supervisorFor = ({ newSupervisor }: Supervised): Supervisor => newSupervisor?.() ?? new Supervisor();

function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.on("error", (error) => resolve({ error }));
    child.once("exit", (code, signal) => {
      const finish = () => {
        clearTimeout(timer);
        resolve({ code, signal, status: signal ?? `exit code ${code}` });
      };
      // The extra tick lets a busy event loop read what is already in the pipes.
      const timer = setTimeout(() => setImmediate(finish), DRAIN_MS);
      child.once("close", finish);
    });
  });
}

/** A tail that was cut begins with a whole line, or else a whole word: half a credential would escape redaction. */
export function tailOf(...streams: (Readable | null)[]): () => string {
  let text = "";
  for (const stream of streams)
    stream?.setEncoding("utf8").on("data", (chunk: string) => {
      text = (text + chunk).slice(-STDERR_CHARACTERS);
    });
  return () => (text.length < STDERR_CHARACTERS ? text : text.replace(/^[^\n]*\n(?=\s*\S)|^\S*\s*\S*/, "")).trim();
}

/** The end of a sentence about a process that failed: the last lines of its stderr, on one line. */
export function stderrNote(child: Child): string {
  const tail = withoutCredentials(child.stderr());
  return tail && `. Its stderr ends: ${tail.split("\n").slice(-3).join(" | ")}`;
}
