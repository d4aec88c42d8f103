import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";

const ENTRIES = ["ai-sdk", "openai-agents", "langgraph"];
const built = (name: string) => fileURLToPath(new URL(`./${name}.js`, import.meta.url));

/** Loads a user's TypeScript or JavaScript with all that it imports. It may import canarygate without having installed it. */
export function importDefault(file: string): Promise<unknown> {
  const alias = {
    ...Object.fromEntries(ENTRIES.map((name) => [`canarygate/${name}`, built(name)])),
    canarygate: built("index"),
  };
  return createJiti(file, { tsconfigPaths: true, alias }).import(file, { default: true });
}
