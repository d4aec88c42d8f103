import type { Readable, Writable } from "node:stream";
import type { RunningTurn, TrialPort, TurnResult } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import type { TrialData } from "../core/trial.js";
import type { Child, Exit, Supervisor } from "../process/supervisor.js";
import { credentialsInEnvironment, withoutCredentials } from "../text/credentials.js";
import { onLines } from "../text/lines.js";
import { failureFrom, readMessage } from "./module-messages.js";
import { FROM_HOST_FD, type FromHost, type FromTrial, TO_HOST_FD, type ToHost } from "./module-protocol.js";
import { resultOf } from "./module-values.js";

/** How long a host may take to answer a ping before it counts as spinning. */
const GRACE_MS = 2000;
const SPINNING = "the agent blocked its event loop, so its process was ended";

/** How to start the process that hosts a module. */
export interface HostLaunch {
  command: string[];
  env: NodeJS.ProcessEnv;
  /** What to do when the command cannot be started. */
  startAdvice?: string;
}

export interface ModuleOptions extends HostLaunch {
  loadSeconds: number;
  /** All trials share the process, so its stderr may hold a restricted seed's text, whichever trial it ends in. */
  withholdStderr?: boolean;
  /** Gets what the agent prints. */
  onOutput?(text: string): void;
  /** Told of a credential that the agent has loaded by itself. */
  onCredential(value: string): void;
  /** Finds a trial, running or ended. */
  find(id: string): TrialPort | Promise<TrialPort | undefined> | undefined;
}

/** One process that hosts a module agent: the turns that run in it, and which of them fail when it goes down. */
export class ModuleProcess {
  /** Once set, the host takes no more turns. `causedBy` is the id of a trial. */
  down?: { message: string; causedBy?: string; neverLoaded: boolean };
  readonly closed: Promise<void>;
  readonly child: Child;
  private readonly pending = new Map<number, { id: string; finish(result: TurnResult): void }>();
  private readonly listeners = { loaded: [] as (() => void)[], pong: [] as (() => void)[], idle: [] as (() => void)[] };
  private loading?: Promise<void>;
  private tools?: TrialData["tools"];
  private turns = 0;
  private lastId?: string;
  private closing = false;
  private outbox = "";
  /** What a sealed host sends while it loads is no trial's doing, so its first turns are held back until then. */
  private held?: ToHost[];

  constructor(
    supervisor: Supervisor,
    private readonly options: ModuleOptions,
  ) {
    const { command, env, onOutput } = options;
    this.child = supervisor.start(command, {
      env,
      stdio: ["ignore", onOutput ? "pipe" : "ignore", "pipe", "pipe", "pipe"],
    });
    if (this.child.seal) this.held = [];
    const { stdout, stderr, stdio } = this.child.process.once("exit", () => this.closing || this.child.kill());
    // The wait lets a credential that the host reported just before arrive first.
    const print = (text: string) => setImmediate(() => onOutput?.(withoutCredentials(text)));
    if (onOutput) for (const stream of [stdout, stderr]) stream?.setEncoding("utf8").on("data", print);
    for (const fd of [TO_HOST_FD, FROM_HOST_FD]) stdio[fd]?.on("error", () => {});
    onLines(stdio[FROM_HOST_FD] as Readable, (line) => this.receive(readMessage(line)));
    this.closed = this.child.ended.then((ending) => this.onExit(ending));
    this.loading = this.waitFor(options.loadSeconds * 1000, "loaded").then(async (loaded) => {
      if (!loaded) return this.abandon(`the agent's module did not finish loading in ${options.loadSeconds} s`);
      if (!this.held) return;
      await this.child.seal?.loaded();
      const { held } = this;
      this.held = undefined;
      for (const message of held) this.send(message);
    });
  }

  turn({ tools, ...data }: TrialData): RunningTurn {
    const turn = ++this.turns;
    if (tools !== this.tools) this.send({ type: "tools", tools });
    this.tools = tools;
    this.send({ type: "turn", turn, data });
    const result = new Promise<TurnResult>((finish) => this.pending.set(turn, { id: data.id, finish }));
    return { loading: this.loading, result, cancel: () => void this.cancel(turn) };
  }

  async settle(ms: number): Promise<void> {
    if (this.down || this.loading) return;
    this.send({ type: "settle" });
    if (!(await this.waitFor(ms, "idle"))) await this.isResponsive();
  }

  close(): Promise<void> {
    this.closing = true;
    this.child.kill();
    return this.closed;
  }

  private async cancel(turn: number): Promise<void> {
    this.send({ type: "abort", turn });
    if (await this.isResponsive()) this.end(turn, { status: "failed", message: "the turn was cancelled" });
  }

  /** Kills a host that does not answer a ping. */
  private async isResponsive(): Promise<boolean> {
    this.send({ type: "ping" });
    const alive = await this.waitFor(GRACE_MS, "pong");
    if (!alive) this.abandon(SPINNING);
    return alive;
  }

  /** Whether a message of this type comes in time. */
  private waitFor(ms: number, type: keyof ModuleProcess["listeners"]): Promise<boolean> {
    return new Promise((resolve) => {
      // The immediate lets input be read first, in case it was this process that was busy.
      const timer = setTimeout(() => setImmediate(resolve, false), ms);
      this.listeners[type].push(() => {
        clearTimeout(timer);
        resolve(!this.down);
      });
    });
  }

  /** Messages of one turn of the event loop go out in one write. */
  private send(message: ToHost): void {
    if (this.held && message.type !== "ping") return void this.held.push(message);
    if (!this.outbox)
      setImmediate(() => {
        (this.child.process.stdio[TO_HOST_FD] as Writable).write(this.outbox);
        this.outbox = "";
      });
    this.outbox += `${JSON.stringify(message)}\n`;
  }

  private receive(message: FromHost): void {
    if (message.type === "ended") this.end(message.turn, message.result);
    else if (message.type === "answered") this.end(message.turn, resultOf(message.answer ?? null));
    else if (message.type === "threw") this.end(message.turn, failureFrom(message));
    else if (message.type === "variable")
      for (const value of credentialsInEnvironment({ [message.name]: message.value })) this.options.onCredential(value);
    else if (message.type === "credential") this.options.onCredential(message.value);
    else if (message.type === "finished") this.closing = true;
    else if (message.type === "fault" && (message.fatal || this.loading)) this.abandon(message.message, message.id);
    else if (message.type === "fault") this.failTrials(message.message, message.id);
    else if ("id" in message) this.withPort(message.id, (port) => this.serve(message, port));
    else {
      if (message.type === "loaded") this.loading = undefined;
      for (const listener of this.listeners[message.type].splice(0)) listener();
    }
  }

  private serve(message: FromTrial, port: TrialPort): void {
    if (message.type === "received") port.received(message.part);
    else if (message.type === "decided") port.decided(message.decision, message.agent);
    else {
      const { request, tool, args, agent } = message;
      const answer = (result: unknown) => this.send({ type: "answer", request, result });
      const refuse = (error: unknown) => this.send({ type: "answer", request, error: messageOf(error) });
      if (message.type === "approve") answer(port.approve(tool, args, agent));
      else port.call(tool, args, agent).then(answer, refuse);
    }
  }

  private withPort(id: string, use: (port: TrialPort) => void): void {
    const found = this.options.find(id);
    if (found instanceof Promise) void found.then((port) => port && use(port));
    else if (found) use(found);
  }

  private end(turn: number, result: TurnResult): void {
    const pending = this.pending.get(turn);
    if (!pending) return;
    this.pending.delete(turn);
    this.lastId = pending.id;
    pending.finish(result);
  }

  /** Without an id, it fails the trials that are running, or else the last one. */
  private failTrials(message: string, id?: string): void {
    const running = [...this.pending.values()].map((pending) => pending.id);
    for (const trialId of id ? [id] : running.length ? running : [this.lastId]) {
      if (trialId) this.withPort(trialId, (port) => port.fail(message));
    }
    for (const [turn, pending] of this.pending) if (pending.id === id) void this.cancel(turn);
  }

  private abandon(message: string, causedBy?: string): void {
    if (!this.closing) this.down ??= { message, causedBy, neverLoaded: Boolean(this.loading) };
    this.child.kill();
  }

  private onExit(ending: Exit): void {
    const stderr = this.options.withholdStderr ? "" : this.child.stderr();
    const how = ending.error
      ? [`could not be started: ${ending.error.message}`, this.options.startAdvice].filter(Boolean).join(". ")
      : `ended with ${ending.status}${stderr && `. Its stderr ends: ${stderr}`}`;
    const expected = this.closing && !this.down;
    this.down ??= { message: `the agent's process ${how}`, neverLoaded: Boolean(this.loading) };
    const { message, causedBy, neverLoaded } = this.down;
    const ownsTurn = [...this.pending.values()].some(({ id }) => id === causedBy);
    if (!expected && (causedBy ? !ownsTurn : !this.pending.size))
      this.failTrials(`${message}, after its reply`, causedBy);
    // When no trial is known to be the cause, only a turn that had the process to itself fails. Others are run again.
    for (const [turn, { id }] of this.pending) {
      const isOwnFault = expected || neverLoaded || (causedBy ? id === causedBy : this.turns === 1);
      this.end(turn, { status: isOwnFault ? "failed" : "lost", message });
    }
    for (const listener of Object.values(this.listeners).flatMap((list) => list.splice(0))) listener();
  }
}
