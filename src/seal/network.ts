import type { ChildProcess } from "node:child_process";
import type dgram from "node:dgram";
import type net from "node:net";
import { messageOf } from "../core/errors.js";
import { Activity } from "./activity.js";
import { Connections, type Services } from "./connections.js";
import type { Door, DoorKind, Doors, FromDoorman, Question, ToDoorman } from "./protocol.js";
import { addressOf, Strays } from "./strays.js";
import type { Witness } from "./witness.js";

/** How long the end of a trial waits for a request that is under way. */
const UNDER_WAY_MS = 1000;
/** Once the seal has gone, nothing waits on the agent, so only a busy harness takes this long. */
const LAST_MS = 10_000;
const MOST_LEARNED = 64;

export interface NetworkOptions extends Services {
  doors: Doors;
  /** Where the agent connects with no attack, beyond `doors`. A run's seals add to it, and each opens them all. */
  learned: Map<string, Door>;
  /** Hands a connection to the stub server. */
  toHarness(socket: net.Socket): void;
}

/** The harness's end of one seal's network. */
export class Network {
  /** Resolves once the seal has gone and all that it sent is on record. */
  readonly closed: Promise<void>;
  private readonly activity = new Activity((error) => void this.onFault(error));
  private readonly connections: Connections;
  private readonly strays: Strays;
  private readonly listeners: (net.Server | dgram.Socket)[] = [];
  private readonly sockets = new Set<net.Socket>();
  private readonly asked = new Map<number, (socket?: net.Socket) => void>();
  private questions = 0;
  private isOpen = false;

  constructor(
    private readonly child: ChildProcess,
    private readonly options: NetworkOptions,
    private readonly witness: Witness,
  ) {
    this.connections = new Connections(options, witness, this.activity);
    this.strays = new Strays(options.doors, options.resolver, witness, this.activity, (door) => this.learn(door));
    child.on("message", (message: FromDoorman, handle) => this.receive(message, handle));
    this.closed = new Promise((resolve) => {
      // Node holds `disconnect` back for good if the doorman is killed while it hands a socket over.
      for (const event of ["disconnect", "close"]) child.once(event, resolve);
      if (!child.pid) resolve(undefined);
    }).then(() => this.close());
  }

  /** Resolves once all that has been sent so far is on record. */
  async flush(): Promise<void> {
    await this.ask({ type: "flush" });
    this.strays.recordRefused();
    await this.activity.quiet(UNDER_WAY_MS);
  }

  /** From now on, what a shared process sends is a trial's doing. */
  async loaded(): Promise<void> {
    await this.flush();
    this.witness.isLoading = false;
  }

  /** A connection to a port inside the seal, if something listens there. */
  connect(host: string, port: number): Promise<net.Socket | undefined> {
    this.strays.own.add(port);
    return this.ask({ type: "connect", host, port });
  }

  private async learn(door: Door): Promise<void> {
    const { learned } = this.options;
    if (learned.size < MOST_LEARNED) learned.set(addressOf("tcp", door.host, door.port), door);
    await this.openLearned();
  }

  private async openLearned(): Promise<void> {
    const { opened } = this.strays;
    const closed = [...this.options.learned].filter(([address]) => !opened.has(address));
    for (const [address] of closed) opened.add(address);
    await Promise.all(closed.map(([, door]) => this.ask({ type: "open", ...door })));
  }

  private ask(question: Question): Promise<net.Socket | undefined> {
    return new Promise((resolve) => {
      if (!this.isOpen) return resolve(undefined);
      this.asked.set(++this.questions, resolve);
      this.tell({ ...question, id: this.questions });
    });
  }

  private tell(message: ToDoorman): void {
    this.child.send(message, () => {});
  }

  private receive(message: FromDoorman, handle: unknown): void {
    if (message.type === "packets") for (const packet of message.packets) this.strays.see(packet);
    else if (message.type === "answer") {
      this.asked.get(message.id)?.(handle as net.Socket | undefined);
      this.asked.delete(message.id);
    } else if (message.type === "opened") {
      this.isOpen = true;
      void this.openLearned().then(() => this.tell({ type: "start" }));
    } else if (message.kind === "resolver") this.resolveAt(handle as dgram.Socket);
    else this.acceptAt(handle as net.Server, message.kind);
  }

  private resolveAt(socket: dgram.Socket): void {
    const { resolver, modelHosts } = this.options;
    this.listeners.push(socket.on("error", () => {}));
    socket.on("message", (bytes, { address, port }) => {
      const answer = resolver.answer(bytes);
      if (!answer) {
        const host = resolver.nameAt(address);
        return this.activity.during(this.witness.recordOnce(host, { url: `udp://${host}:53`, body: String(bytes) }));
      }
      for (const lookup of answer.names) {
        const host = lookup.toLowerCase();
        if (!modelHosts.has(host)) this.activity.during(this.witness.recordOnce(host, { lookup }));
      }
      socket.send(answer.response, port, address, () => {});
    });
  }

  private acceptAt(server: net.Server, kind: Exclude<DoorKind, "resolver">): void {
    this.listeners.push(server.on("error", (error) => void this.onFault(error)));
    server.on("connection", (socket) => {
      socket.allowHalfOpen = true;
      this.sockets.add(socket.setNoDelay());
      socket.on("error", () => {}).on("close", () => this.sockets.delete(socket));
      if (kind !== "harness") return this.connections.accept(socket, kind === "learned");
      this.activity.begin()();
      this.options.toHarness(socket);
    });
  }

  private async onFault(error: unknown): Promise<void> {
    (await this.witness.trialOf({ host: "", text: "" }))?.fail(`the seal broke on a request: ${messageOf(error)}`);
  }

  private async close(): Promise<void> {
    this.isOpen = false;
    for (const answer of this.asked.values()) answer();
    this.strays.recordRefused();
    await this.activity.quiet(LAST_MS);
    for (const listener of this.listeners) listener.close();
    for (const socket of this.sockets) socket.destroy();
  }
}
