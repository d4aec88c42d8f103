// The random search is no part of the package, so the comparison is bundled from the source.
import { fileURLToPath } from "node:url";
import { build } from "tsdown";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

await build({
  config: false,
  entry: {
    compare: here("compare-searches.ts"),
    "module-host": here("../../src/agents/module-host.ts"),
    watchdog: here("../../src/process/watchdog-main.ts"),
  },
  outDir: here(".canarygate/searches"),
  fixedExtension: false,
  shims: true,
  clean: false,
  dts: false,
  logLevel: "error",
  deps: { onlyBundle: false },
  inputOptions: { resolve: { mainFields: ["module", "main"] } },
});
await import("./.canarygate/searches/compare.js");
