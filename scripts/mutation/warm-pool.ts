// Vitest starts a thread for each run, and Stryker makes a run for each mutant. Loading Vitest and the libraries
// takes most of such a run, so this pool keeps one thread for them all. The set-up files reload our own code.
import { EventEmitter } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";
import type { PoolOptions, PoolWorker, WorkerRequest } from "vitest/node";

let thread: Worker | undefined;
let current: WarmWorker | undefined;

class WarmWorker extends EventEmitter implements PoolWorker {
  readonly name = "warm";
  /** It holds the names of the tests to run, and a thread reads it from `start` only. */
  private config: unknown;

  constructor(private readonly options: PoolOptions) {
    super();
  }

  async start() {
    current = this;
  }

  async stop() {}

  deserialize(data: unknown) {
    return data;
  }

  send(message: WorkerRequest) {
    if (message.type === "start") this.config = message.context.config;
    if (message.type === "stop") return this.answer("stopped");
    if (message.type === "start" && thread) return this.answer("started");
    thread ??= this.spawn();
    const isRun = message.type === "run";
    thread.postMessage(isRun ? { ...message, context: { ...message.context, config: this.config } } : message);
  }

  private answer(type: string) {
    this.emit("message", { type, __vitest_worker_response__: true });
  }

  private spawn() {
    const { distPath, env, execArgv } = this.options;
    const worker = new Worker(path.join(distPath, "workers/threads.js"), { env, execArgv });
    worker.on("exit", () => (thread = undefined));
    for (const event of ["message", "error", "exit"]) worker.on(event, (data) => current?.emit(event, data));
    worker.unref();
    return worker;
  }
}

/** A plug-in, because Stryker overrides the `pool` option. */
export const warmPool = {
  name: "warm-pool",
  configureVitest({ project }) {
    project.config.pool = "warm";
    project.config.poolRunner = { name: "warm", createPoolWorker: (options) => new WarmWorker(options) };
  },
};
