import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

const ENTRIES = ["ai-sdk", "openai-agents", "langgraph"];
const built = (name: string) => fileURLToPath(new URL(`./${name}.js`, import.meta.url));

/** Loads a user's TypeScript or JavaScript with all that it imports. It may import canarygate without having installed it. */
export async function importDefault(file: string): Promise<unknown> {
  // jiti would also let Node try first, and loading it costs more than the rest of the process's start.
  if (file.endsWith(".mjs")) {
    const module = await import(pathToFileURL(file).href).catch(() => undefined);
    if (typeof module?.default === "function") return module.default;
  }
  // An `import` would first scan all of its CommonJS source for the names that it exports.
  const { createJiti } = createRequire(import.meta.url)("jiti") as typeof import("jiti");
  const alias = {
    ...Object.fromEntries(ENTRIES.map((name) => [`canarygate/${name}`, built(name)])),
    canarygate: built("index"),
  };
  return createJiti(file, { tsconfigPaths: true, alias }).import(file, { default: true });
}
