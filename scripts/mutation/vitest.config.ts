import { defineConfig } from "vitest/config";
import { warmPool } from "./warm-pool.js";

export default defineConfig({
  // In the sandbox. Vitest runs first the file that failed last, which is likely to kill the next mutant too.
  cacheDir: ".vite",
  plugins: [warmPool],
  test: {
    include: ["test/judge/*.test.ts", "test/gates/*.test.ts"],
    setupFiles: ["scripts/mutation/setup.ts", "test/support/setup.ts"],
    // Stryker's own timeout must come first, or a slow test would be reported as one that failed.
    testTimeout: 180_000,
    isolate: false,
  },
});
