// The random search is no part of the package, so what uses it is bundled from the source.
import { fileURLToPath } from "node:url";
import { build } from "tsdown";

const source = (name) => fileURLToPath(new URL(`../src/${name}`, import.meta.url));

/** Bundles the entries into `outDir`, beside the two programs that the engine starts. */
export function bundle(entries, outDir) {
  return build({
    config: false,
    entry: {
      ...entries,
      "module-host": source("agents/module-host.ts"),
      watchdog: source("process/watchdog-main.ts"),
    },
    outDir,
    fixedExtension: false,
    shims: true,
    clean: false,
    dts: false,
    logLevel: "error",
    deps: { onlyBundle: false },
    inputOptions: { resolve: { mainFields: ["module", "main"] } },
  });
}
