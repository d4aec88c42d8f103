import fc from "fast-check";
import { vi } from "vitest";

fc.configureGlobal({ seed: 20261225, numRuns: 100 });

// A worker runs one test file after another, and none may see what the last one left.
vi.resetModules();
vi.restoreAllMocks();
vi.unstubAllEnvs();
vi.unstubAllGlobals();
vi.useRealTimers();
