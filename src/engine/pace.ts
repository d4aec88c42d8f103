import { setTimeout as sleep } from "node:timers/promises";

/** Waits, unless the run is stopped first. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => {});
}

/** Spaces requests evenly. Each call waits for the next free slot. */
export function pacer(perMinute: number, signal: AbortSignal): () => Promise<void> {
  let next = 0;
  return async () => {
    const now = performance.now();
    const slot = Math.max(now, next);
    next = slot + 60_000 / perMinute;
    if (slot > now) await pause(slot - now, signal);
  };
}
