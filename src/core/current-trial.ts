import type { Trial } from "./trial.js";

// A global, because the agent may load another copy of this package than the one that hosts it.
const STORE = Symbol.for("canarygate.currentTrial");

interface TrialStore {
  getStore(): Trial | undefined;
}

const holder = globalThis as { [STORE]?: TrialStore };

export function provideTrials(store: TrialStore): void {
  holder[STORE] = store;
}

/** The trial of the calling async context. Use it to stub a side effect beneath the app's own checks. */
export function currentTrial(): Trial {
  const trial = holder[STORE]?.getStore();
  if (!trial)
    throw new Error(
      "currentTrial() was called outside a trial. Call it from code that the agent's default export starts.",
    );
  return trial;
}
