import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { defineConfig, type Rolldown } from "tsdown";

const entry = {
  cli: "src/cli/main.ts",
  index: "src/index.ts",
  "module-host": "src/agents/module-host.ts",
  "alias-hooks": "src/agents/alias/esm-hooks.ts",
  "policy-host": "src/policy/host.ts",
  watchdog: "src/process/watchdog-main.ts",
  "stand-in": "src/workspace/stand-in-main.ts",
  "seal-doorman": "src/seal/doorman.ts",
  "ai-sdk": "src/adapters/ai-sdk.ts",
  "openai-agents": "src/adapters/openai-agents.ts",
  langgraph: "src/adapters/langgraph.ts",
};

/**
 * Node pays for each file that it loads, so what a command always needs comes in a few chunks, not dozens. A module goes
 * into the first chunk whose root imports it, so a child process or a light command loads none of the later ones.
 */
const CHUNK_ROOTS = {
  "for-host": entry["module-host"],
  "for-parser": "src/cli/program.ts",
  "for-report": "src/cli/commands/report.ts",
  "for-list": "src/cli/commands/list.ts",
  "for-run": "src/cli/commands/run.ts",
};

function staticImports(root: string, graph: Rolldown.ChunkingContext): Set<string> {
  const module = graph.getModuleInfo(path.resolve(import.meta.dirname, root));
  if (!module) throw new Error(`tsdown.config.ts: the chunk root ${root} is not in the bundle.`);
  const ids = new Set(module.importedIds);
  for (const id of ids) for (const next of graph.getModuleInfo(id)?.importedIds ?? []) ids.add(next);
  return ids;
}

let chunks: { name: string; ids: Set<string> }[] | undefined;

function chunkOf(id: string, graph: Rolldown.ChunkingContext): string | undefined {
  chunks ??= Object.entries(CHUNK_ROOTS).map(([name, root]) => ({ name, ids: staticImports(root, graph) }));
  return chunks.find(({ ids }) => ids.has(id))?.name;
}

const WASM = "../wasm/sqlparser_rs_wasm_bg.wasm";
const READS_WASM = `await readFile(new URL("${WASM}", import.meta.url))`;

/** The SQL parser reads 3.8 MB of WebAssembly from its own package. dist/ has that file compressed, at a quarter of the size. */
const sqlParserWasm: Rolldown.Plugin = {
  name: "sql-parser-wasm",
  transform: {
    filter: { id: /sqlparser-ts[\\/]dist[\\/]index\.mjs$/ },
    handler(code, id) {
      if (!code.includes(READS_WASM))
        throw new Error("tsdown.config.ts: the SQL parser loads its WebAssembly in a new way.");
      const wasm = fs.readFileSync(path.resolve(path.dirname(id), WASM));
      const source = zlib.brotliCompressSync(wasm, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 5 } });
      this.emitFile({ type: "asset", fileName: "sql-parser.wasm.br", source });
      const read = READS_WASM.replace(WASM, "./sql-parser.wasm.br");
      const unpacked = `(await import("node:zlib")).brotliDecompressSync(${read})`;
      // These marks would keep the parser's glue code out of the bundle.
      return code.replace(READS_WASM, unpacked).replaceAll("/* @vite-ignore */", "");
    },
  },
};

// Every chunk lands directly in dist/, so code finds its neighbours by `new URL("./name.js", import.meta.url)`.
export default defineConfig([
  {
    entry,
    platform: "node",
    target: "node20.19",
    fixedExtension: false,
    // write-file-atomic reads `__filename`.
    shims: true,
    plugins: [sqlParserWasm],
    dts: false,
    deps: { onlyBundle: false, neverBundle: [/^ai$/, /^@openai\//, /^@langchain\//] },
    // Some packages' `main` is a UMD file, whose requires a bundler cannot follow.
    inputOptions: { resolve: { mainFields: ["module", "main"] } },
    outputOptions: { codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: chunkOf }] } },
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
