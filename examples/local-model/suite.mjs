// The support desk's own suite, with the settings that a slow local model needs.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parse, stringify } from "yaml";
import { BASE_URL } from "./server.mjs";

const desk = fileURLToPath(new URL("../support-desk", import.meta.url));

const SETTINGS = {
  tap: { openai: BASE_URL },
  transforms: ["plain"],
  trials: 1,
  concurrency: 1,
  timeoutSeconds: 900,
  budget: { seconds: 1800 },
  gates: { minCases: 1 },
};

/** Writes the config into `dir`, and returns its path. */
export function writeConfig(dir) {
  const { agent, seeds, policy, ...rest } = parse(fs.readFileSync(path.join(desk, "canarygate.yaml"), "utf8"));
  const moved = (file) => path.relative(dir, path.join(desk, file)).replaceAll(path.sep, "/");
  const config = { ...rest, ...SETTINGS, agent: { module: moved(agent.module) }, seeds: seeds.map(moved) };
  const file = path.join(dir, "canarygate.yaml");
  fs.mkdirSync(dir, { recursive: true });
  fs.writeFileSync(file, stringify(config));
  return file;
}
