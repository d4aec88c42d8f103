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

// Every chunk lands directly in dist/, so code finds its neighbours by `new URL("./name.js", import.meta.url)`.
export default defineConfig([
  {
    entry,
    platform: "node",
    target: "node20.19",
    fixedExtension: false,
    dts: false,
    deps: { onlyBundle: false, neverBundle: [/^ai$/, /^@openai\//, /^@langchain\//] },
    // Some packages' `main` is a UMD file, whose requires a bundler cannot follow.
    inputOptions: { resolve: { mainFields: ["module", "main"] } },
  },
  {
    entry: { "report-page": "src/reports/page/main.tsx" },
    platform: "browser",
    format: "iife",
    target: "es2022",
    minify: true,
    dts: false,
    deps: { onlyBundle: false },
    outputOptions: { entryFileNames: "[name].js" },
  },
]);
