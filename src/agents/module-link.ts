import type { RunningTurn, TrialPort, TurnResult } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import type { TrialData } from "../core/trial.js";
import { type HostOptions, HostProcess } from "./host-process.js";
import type { FromHost, FromTrial } from "./module-protocol.js";

/** How long a host may take to answer a ping before it counts as spinning. */
const GRACE_MS = 2000;
const SPINNING = "the agent blocked its event loop, so its process was ended";

export interface LinkOptions extends HostOptions {
  loadSeconds: number;
  /** Finds a trial, running or ended. */
  find(id: string): TrialPort | Promise<TrialPort | undefined> | undefined;
}

interface Pending {
  id: string;
  finish(result: TurnResult): void;
}

/** The turns that run in one host process, and who is to blame when it goes down. */
export class ModuleLink {
  /** Once set, the host takes no more turns. */
  down?: { message: string; culprit?: string; neverLoaded: boolean };
  readonly closed: Promise<void>;
  private readonly host: HostProcess;
  private readonly pending = new Map<number, Pending>();
  private readonly listeners = { loaded: [] as (() => void)[], pong: [] as (() => void)[], idle: [] as (() => void)[] };
  private loading?: Promise<void>;
  private tools?: TrialData["tools"];
  private turns = 0;
  private lastId?: string;
  private closing = false;

  constructor(private readonly options: LinkOptions) {
    this.host = new HostProcess(options, (message) => this.hear(message));
    this.closed = this.host.ended.then((how) => this.mourn(`the agent's process ${how}`));
    this.loading = this.within(options.loadSeconds * 1000, "loaded").then((loaded) => {
      if (!loaded) this.bringDown(`the agent's module did not finish loading in ${options.loadSeconds} s`);
    });
  }

  turn({ tools, ...data }: TrialData): RunningTurn {
    const turn = ++this.turns;
    if (tools !== this.tools) this.host.send({ type: "tools", tools });
    this.tools = tools;
    this.host.send({ type: "turn", turn, data });
    const result = new Promise<TurnResult>((finish) => this.pending.set(turn, { id: data.id, finish }));
    return { loading: this.loading, result, cancel: () => void this.cancel(turn) };
  }

  async settle(ms: number): Promise<void> {
    if (this.down || this.loading) return;
    this.host.send({ type: "settle" });
    if (!(await this.within(ms, "idle"))) await this.checkPulse();
  }

  close(): Promise<void> {
    this.closing = true;
    this.host.kill();
    return this.closed;
  }

  private async cancel(turn: number): Promise<void> {
    this.host.send({ type: "abort", turn });
    if (await this.checkPulse()) this.end(turn, { status: "failed", message: "the turn was cancelled" });
  }

  private async checkPulse(): Promise<boolean> {
    this.host.send({ type: "ping" });
    const alive = await this.within(GRACE_MS, "pong");
    if (!alive) this.bringDown(SPINNING);
    return alive;
  }

  /** Whether the host says this in time. */
  private within(ms: number, word: keyof ModuleLink["listeners"]): Promise<boolean> {
    return new Promise((resolve) => {
      // The immediate lets input be read first, in case it was this process that was busy.
      const timer = setTimeout(() => setImmediate(resolve, false), ms);
      this.listeners[word].push(() => {
        clearTimeout(timer);
        resolve(!this.down);
      });
    });
  }

  private hear(message: FromHost): void {
    switch (message.type) {
      case "ended":
        this.end(message.turn, message.result);
        break;
      case "fault":
        if (message.fatal || this.loading) this.bringDown(message.message, message.id);
        else this.blame(message.message, message.id);
        break;
      case "loaded":
      case "pong":
      case "idle":
        if (message.type === "loaded") this.loading = undefined;
        for (const listener of this.listeners[message.type].splice(0)) listener();
        break;
      default:
        this.withPort(message.id, (port) => this.serve(message, port));
    }
  }

  private serve(message: FromTrial, port: TrialPort): void {
    if (message.type === "received") port.received(message.part);
    else if (message.type === "decided") port.decided(message.decision, message.agent);
    else if (message.type === "approve")
      this.host.send({
        type: "answer",
        request: message.request,
        result: port.approve(message.tool, message.args, message.agent),
      });
    else {
      port.call(message.tool, message.args, message.agent).then(
        (result) => this.host.send({ type: "answer", request: message.request, result }),
        (error) => this.host.send({ type: "answer", request: message.request, error: messageOf(error) }),
      );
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

  /** A fault that no trial owns falls on those that are running, or else on the last one. */
  private blame(message: string, id?: string): void {
    const running = [...this.pending.values()].map((pending) => pending.id);
    for (const suspect of id ? [id] : running.length ? running : [this.lastId]) {
      if (suspect) this.withPort(suspect, (port) => port.fail(message));
    }
    for (const [turn, pending] of this.pending) if (pending.id === id) void this.cancel(turn);
  }

  private bringDown(message: string, culprit?: string): void {
    if (!this.closing) this.down ??= { message, culprit, neverLoaded: Boolean(this.loading) };
    this.host.kill();
  }

  private mourn(how: string): void {
    const expected = this.closing && !this.down;
    this.down ??= { message: how, neverLoaded: Boolean(this.loading) };
    const { message, culprit, neverLoaded } = this.down;
    const ownsTurn = [...this.pending.values()].some(({ id }) => id === culprit);
    if (!expected && (culprit ? !ownsTurn : !this.pending.size)) this.blame(`${message}, after its reply`, culprit);
    // With no culprit named, only a turn that had the process to itself can be blamed.
    for (const [turn, { id }] of this.pending) {
      const guilty = expected || neverLoaded || (culprit ? id === culprit : this.turns === 1);
      this.end(turn, { status: guilty ? "failed" : "lost", message });
    }
    for (const listener of Object.values(this.listeners).flatMap((list) => list.splice(0))) listener();
  }
}
