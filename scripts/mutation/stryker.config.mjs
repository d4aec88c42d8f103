// Paths start at the repository's root.
import { availableParallelism } from "node:os";

export default {
  mutate: ["src/judge/**/*.ts", "src/gates/**/*.ts"],
  // Stryker copies what is left into its sandbox.
  ignorePatterns: ["/*", "!/src", "!/test", "!/scripts", "!/package.json", "!/tsconfig.json"],
  testRunner: "vitest",
  // Finding the tests that import a file costs more, for each mutant, than running those that cover it.
  vitest: { configFile: "scripts/mutation/vitest.config.ts", related: false },
  coverageAnalysis: "perTest",
  // A mutant in code that runs as its module loads would need every test.
  ignoreStatic: true,
  disableTypeChecks: false,
  concurrency: availableParallelism(),
  // A timeout counts as a kill, so a busy machine must not cause one. Stryker ends most endless loops by counting.
  timeoutMS: 30_000,
  incremental: true,
  incrementalFile: ".stryker/incremental.json",
  tempDirName: ".stryker/tmp",
  reporters: ["progress", "clear-text", "html"],
  clearTextReporter: { reportMutants: false, reportTests: false },
  htmlReporter: { fileName: ".stryker/report.html" },
};
