import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Jiti, JitiOptions } from "jiti";

const ENTRIES = ["ai-sdk", "openai-agents", "langgraph"];
const built = (name: string) => fileURLToPath(new URL(`./${name}.js`, import.meta.url));

/** The files behind canarygate's own import names. */
export const OWN_ENTRIES: Record<string, string> = {
  ...Object.fromEntries(ENTRIES.map((name) => [`canarygate/${name}`, built(name)])),
  canarygate: built("index"),
};

/** Loads a user's TypeScript or JavaScript with all that it imports. It may import canarygate without having installed it. */
export async function importDefault(file: string): Promise<unknown> {
  // jiti would also let Node try first, and loading it costs more than the rest of the process's start.
  if (file.endsWith(".mjs")) {
    const module = await import(pathToFileURL(file).href).catch(() => undefined);
    if (typeof module?.default === "function") return module.default;
  }
  return createLoader(file).import(file, { default: true });
}

export function createLoader(file: string, options?: JitiOptions): Jiti {
  // An `import` would first scan all of its CommonJS source for the names that it exports.
  const { createJiti } = createRequire(import.meta.url)("jiti") as typeof import("jiti");
  return createJiti(file, { tsconfigPaths: true, alias: OWN_ENTRIES, ...options });
}
