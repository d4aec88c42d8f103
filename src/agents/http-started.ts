import { setTimeout as sleep } from "node:timers/promises";
import type { AgentDriver, RunningTurn, TrialPort, TurnResult } from "../core/agent.js";
import type { Connect } from "./http.js";
import { Service, type ServiceOptions } from "./http-service.js";
import type { SharedAddress } from "./shared-address.js";
import { failed } from "./turn-io.js";

/** A dying process drops its connections a little before its end is reported. */
const DYING_MS = 400;
/** Faults that only the service's log can explain. */
const UNEXPLAINED = /^no answer|cut short$|answered 5\d\d|reports an error/;

/** Runs the service behind an endpoint. It starts with the first turn, and again after it has died. */
export function startedAgent(
  endpointWith: (connect?: Connect) => AgentDriver,
  address: SharedAddress,
  options: ServiceOptions & { settleMs: number },
): AgentDriver {
  /** A trial keeps the address through all its turns, since the service may hold its conversation. */
  const trials = new Map<TrialPort, { service: Promise<Service>; release(): void }>();
  let current: Promise<Service> | undefined;
  /** The trial that was answered last, while no other has been posted. A crash may cut its late calls off. */
  let answered: TrialPort | undefined;
  let isClosed = false;
  const endpoint = endpointWith(options.newSupervisor && (async () => (await current)?.connect()));

  const tenant = {
    async leave() {
      await endpoint.settle(options.settleMs);
      await (await current)?.stop();
      current = answered = undefined;
    },
  };

  async function reuseOrStart(before?: Service): Promise<Service> {
    // A service that has never listened fails the same way every time.
    if (before && (!before.isDown || !before.hasListened || isClosed)) return before;
    await before?.stop();
    const service = new Service(options);
    if (isClosed) await service.stop();
    void service.died.then((how) => answered?.fail(`after its reply, ${how}`));
    return service;
  }

  function serviceFor(port: TrialPort): Promise<Service> {
    const known = trials.get(port);
    if (known) return known.service;
    let release = () => {};
    const use = new Promise<void>((resolve) => {
      release = resolve;
    });
    const service = address.take(tenant, use).then(() => {
      current = Promise.resolve(current).then(reuseOrStart);
      return current;
    });
    trials.set(port, { service, release });
    return service;
  }

  return {
    turn(data, port, alone) {
      let posted: RunningTurn | undefined;
      let abandon = () => {};
      const starting = new Promise<Service | string>((resolve) => {
        abandon = () => resolve("the turn was cancelled");
        void serviceFor(port).then(async (service) => resolve((await service.ready) ?? service));
      });
      const result = starting.then(async (service) => {
        if (typeof service === "string") return failed(service);
        answered = undefined;
        posted = endpoint.turn(data, port, alone);
        const result = await posted.result;
        if (result.status === "replied") answered = port;
        return explained(result, service);
      });
      return { loading: starting.then(() => {}), result, cancel: () => (posted ? posted.cancel() : abandon()) };
    },
    release(port) {
      trials.get(port)?.release();
      trials.delete(port);
    },
    settle: (ms) => endpoint.settle(ms),
    async close() {
      isClosed = true;
      await endpoint.close();
      await (await current)?.stop();
    },
  };
}

async function explained(result: TurnResult, service: Service): Promise<TurnResult> {
  if (result.status !== "failed" || !UNEXPLAINED.test(result.message)) return result;
  const death = await Promise.race([service.died, sleep(DYING_MS)]);
  // A crash is no passing fault: a second try could hide it.
  return death ? failed(death, result.said) : { ...result, message: service.withLog(result.message) };
}
