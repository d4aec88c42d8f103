import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { messageOf, UsageError } from "../core/errors.js";
import { hostOf, portOf } from "../core/http-stub.js";
import {
  type Exit,
  type SealedNetwork,
  type Supervised,
  type Supervisor,
  supervisorFor,
  tailOf,
} from "../process/supervisor.js";
import { withoutCredentials } from "../text/credentials.js";

const POLL_MS = 50;
const CONNECT_MS = 1000;
/** How long a killed service may take to free its port. */
const FREEING_MS = 5000;

export interface ServiceOptions extends Supervised {
  command: string[];
  dir: string;
  env: NodeJS.ProcessEnv;
  url: URL;
  loadSeconds: number;
  /** All trials share the process, so its log may hold a restricted seed's text. */
  withholdLog?: boolean;
  onOutput?(text: string): void;
}

/** One start of the program that `agent.http.start` names. */
export class Service {
  /** Settles once it listens, or else with why it does not. */
  readonly ready: Promise<string | undefined>;
  /** Settles with how it ended, unless `stop` ended it. */
  readonly died: Promise<string>;
  hasListened = false;
  isDown = false;
  private readonly supervisor: Supervisor;
  private seal?: SealedNetwork;
  private log = () => "";
  private onDeath!: (how: string) => void;

  constructor(private readonly options: ServiceOptions) {
    this.supervisor = supervisorFor(options);
    this.died = new Promise((resolve) => {
      this.onDeath = resolve;
    });
    this.ready = this.start().catch((error) => this.unstarted(error));
  }

  /** A message, followed by the end of what the service has printed. */
  withLog(message: string): string {
    const log = this.options.withholdLog ? "" : withoutCredentials(stripVTControlCharacters(this.log()));
    // A summary shows only a reason's first line, so that one names the error.
    const lines = log.split(/\r?\n/);
    const named = lines.findLast((line) => /^(?!\s+at ).*(error|exception|panic)/i.test(line)) ?? lines.at(-1);
    return log
      ? `${message}. Its log says: ${named?.trim()}${lines.length > 1 ? `\nIts log ends:\n${log}` : ""}`
      : message;
  }

  /** A connection to a sealed service, if it listens. Its port is open only inside its seal. */
  async connect(): Promise<net.Socket | undefined> {
    return this.seal?.connect(hostOf(this.options.url), portOf(this.options.url));
  }

  /** Ends it with all that it has started, and waits for its port to be free. */
  async stop(): Promise<void> {
    this.isDown = true;
    this.supervisor.close();
    const until = performance.now() + FREEING_MS;
    while (this.hasListened && performance.now() < until && (await this.isListening())) await sleep(POLL_MS);
  }

  private async isListening(): Promise<boolean> {
    return this.options.newSupervisor ? Boolean((await this.connect())?.destroy()) : isListening(this.options.url);
  }

  private async start(): Promise<string | undefined> {
    const { command, dir, env, url, loadSeconds, onOutput } = this.options;
    if (await this.isListening()) return takenMessage(url);
    if (this.isDown) return "the service was stopped";
    // Its stdin stays open, since some development servers end when it closes.
    const child = this.supervisor.start(command, { cwd: dir, env });
    this.seal = child.seal;
    const streams = [child.process.stdout, child.process.stderr];
    this.log = tailOf(...streams);
    if (onOutput) for (const stream of streams) stream?.on("data", (text) => onOutput(withoutCredentials(text)));
    let exit: Exit | undefined;
    void child.ended.then((ending) => {
      exit = ending;
      if (!this.isDown && !ending.error) this.onDeath(this.withLog(`the service ended with ${ending.status}`));
      this.isDown = true;
    });

    for (const until = performance.now() + loadSeconds * 1000; !this.isDown && performance.now() < until; ) {
      this.hasListened = await this.isListening();
      if (this.hasListened) return void (await this.seal?.loaded());
      await sleep(POLL_MS);
    }
    if (exit?.error) return this.unstarted(exit.error);
    const why = exit
      ? `ended with ${exit.status} before it listened at ${url.origin}${exit.code === 0 ? ". It must stay in the foreground" : ""}`
      : `did not listen at ${url.origin} within ${loadSeconds} s. Check the port in agent.http.url, or raise timeoutSeconds`;
    return this.withLog(`the service ${why}`);
  }

  private unstarted(error: NodeJS.ErrnoException): string {
    const why = error.code === "ENOENT" ? "no such program. Check agent.http.start and PATH" : messageOf(error);
    return `cannot start "${this.options.command[0]}": ${why}`;
  }
}

export async function refuseIfTaken(url: URL): Promise<void> {
  if (await isListening(url)) throw new UsageError(takenMessage(url));
}

const takenMessage = ({ origin }: URL) =>
  `Something already listens at ${origin}, so the verdict would not be on the service that agent.http.start starts. Stop it, or use another port.`;

function isListening(url: URL): Promise<boolean> {
  const socket = net.connect({ host: hostOf(url), port: portOf(url), timeout: CONNECT_MS });
  return new Promise<boolean>((resolve) => {
    socket.on("connect", () => resolve(true));
    for (const event of ["error", "timeout"]) socket.on(event, () => resolve(false));
  }).finally(() => socket.destroy());
}
