import type { AgentDriver } from "../core/agent.js";
import { type LinkOptions, ModuleLink } from "./module-link.js";

/**
 * Runs a module agent in a child process that its trials share. One that must run `alone` gets a process of its own,
 * which ends once it has settled after that trial.
 */
export function moduleAgent(options: LinkOptions & { settleMs: number }): AgentDriver {
  const links = new Set<ModuleLink>();
  const own = new Map<object, ModuleLink>();
  const retiring = new Set<Promise<void>>();
  let shared: ModuleLink | undefined;

  function start(): ModuleLink {
    const link = new ModuleLink(options);
    links.add(link);
    void link.closed.then(() => links.delete(link));
    return link;
  }

  return {
    turn(data, port, alone) {
      if (alone) {
        const link = own.get(port);
        if (!link || link.down) own.set(port, start());
        return (own.get(port) as ModuleLink).turn(data);
      }
      // A module that cannot be loaded fails the same way every time.
      if (shared?.down?.neverLoaded)
        return { result: Promise.resolve({ status: "failed", message: shared.down.message }), cancel() {} };
      if (!shared || shared.down) shared = start();
      return shared.turn(data);
    },
    release(port) {
      const link = own.get(port);
      if (!link) return;
      own.delete(port);
      const retired = link.settle(options.settleMs).then(() => link.close());
      retiring.add(retired);
      void retired.then(() => retiring.delete(retired));
    },
    async settle(ms) {
      await Promise.all([shared?.settle(ms), ...retiring]);
    },
    async close() {
      await Promise.all([...links].map((link) => link.close()));
    },
  };
}
