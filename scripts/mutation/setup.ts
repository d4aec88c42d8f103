import { afterAll } from "vitest";

// The thread lives on, and a mutant that stayed active would spoil the modules that load for the next one.
afterAll(() => {
  globalThis.__stryker__.activeMutant = undefined;
});
