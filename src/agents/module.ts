import type { AgentDriver } from "../core/agent.js";
import { type Supervised, supervisorFor } from "../process/supervisor.js";
import { type ModuleOptions, ModuleProcess } from "./module-process.js";
import { failed } from "./turn-io.js";

/**
 * Runs a module agent in a child process that its trials share. One that must run `alone` gets a process of its own,
 * which ends once it has settled after that trial.
 */
export function moduleAgent(options: ModuleOptions & Supervised & { settleMs: number }): AgentDriver {
  const supervisor = supervisorFor(options);
  const running = new Set<ModuleProcess>();
  const byTrial = new Map<object, ModuleProcess>();
  const released: Promise<void>[] = [];
  let shared: ModuleProcess | undefined;

  function reuseOrStart(current: ModuleProcess | undefined): ModuleProcess {
    if (current && !current.down) return current;
    const started = new ModuleProcess(supervisor, options);
    running.add(started);
    void started.closed.then(() => running.delete(started));
    return started;
  }

  return {
    turn(data, port, alone) {
      // A module that cannot be loaded fails the same way every time.
      if (!alone && shared?.down?.neverLoaded)
        return { result: Promise.resolve(failed(shared.down.message)), cancel() {} };
      const host = reuseOrStart(alone ? byTrial.get(port) : shared);
      if (alone) byTrial.set(port, host);
      else shared = host;
      return host.turn(data);
    },
    release(port) {
      const host = byTrial.get(port);
      byTrial.delete(port);
      if (host) released.push(host.settle(options.settleMs).then(() => host.close()));
    },
    async settle(ms) {
      const until = performance.now() + ms;
      await Promise.all([shared?.settle(ms), ...released]);
      await supervisor.settle(until - performance.now(), [shared?.child.process.pid]);
    },
    async close() {
      await Promise.all([...running].map((host) => host.close()));
      supervisor.close();
    },
  };
}
