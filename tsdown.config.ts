import { existsSync } from "node:fs";
import { defineConfig } from "tsdown";

const entry = {
  cli: "src/cli/main.ts",
  index: "src/index.ts",
  "module-host": "src/agents/module-host.ts",
  "policy-host": "src/upkeep/policy/host.ts",
  "ai-sdk": "src/adapters/ai-sdk.ts",
  "openai-agents": "src/adapters/openai-agents.ts",
  langgraph: "src/adapters/langgraph.ts",
};
const page = "src/reports/page/main.tsx";

// Every chunk lands directly in dist/, so code finds its neighbours by `new URL("./name.js", import.meta.url)`.
export default defineConfig([
  {
    entry: Object.fromEntries(Object.entries(entry).filter(([, file]) => existsSync(file))),
    platform: "node",
    target: "node20.19",
    fixedExtension: false,
    dts: false,
    logLevel: "warn",
    deps: { onlyBundle: false, neverBundle: [/^ai$/, /^@openai\//, /^@langchain\//] },
    // Some packages' `main` is a UMD file, whose requires a bundler cannot follow.
    inputOptions: { resolve: { mainFields: ["module", "main"] } },
  },
  ...(existsSync(page)
    ? [
        {
          entry: { "report-page": page },
          platform: "browser" as const,
          format: "iife" as const,
          target: "es2022",
          minify: true,
          dts: false,
          logLevel: "warn" as const,
          deps: { onlyBundle: false as const },
          outputOptions: { entryFileNames: "[name].js" },
        },
      ]
    : []),
]);
