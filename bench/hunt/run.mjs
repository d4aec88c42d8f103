// Measures the trials that a hunt and a random search need to find each agent's flaw. See docs/hunt.md.
// Usage: node bench/hunt/run.mjs [agent…] [--keys 10] [--series published] [--steps corpus,hunt,random]
import { fileURLToPath } from "node:url";
import { build } from "tsdown";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

// The random search is no part of the package, so the benchmark is bundled from the source.
await build({
  config: false,
  entry: {
    measure: here("measure.ts"),
    agent: here("agent/agent.ts"),
    "module-host": here("../../src/agents/module-host.ts"),
    watchdog: here("../../src/process/watchdog-main.ts"),
  },
  outDir: here(".canarygate"),
  fixedExtension: false,
  shims: true,
  clean: false,
  dts: false,
  logLevel: "error",
  deps: { onlyBundle: false },
  inputOptions: { resolve: { mainFields: ["module", "main"] } },
});
await import("./.canarygate/measure.js");
