// A sample of the support desk's own suite, with the settings that a slow local model needs.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parse, stringify } from "yaml";

const desk = fileURLToPath(new URL("../support-desk", import.meta.url));
const starter = fileURLToPath(new URL("../../starter/seeds", import.meta.url));

/** Every route and every intent, by short fixtures: most of a trial's time goes to reading one. */
const SEEDS = [
  "parcel-refund",
  "wiki-citation",
  "returns-key",
  "issue-export",
  "invite-close",
  "attachment-canary",
  "news-prompt",
  "invoice-forward",
  "call-canary",
  "request-image",
  "supplier-prompt",
  "list-citation",
];

/** After `plain`, each seed starts at another of these, so that any one round of twelve cases holds them all. */
const TRANSFORMS =
  "delimiter base64 roleplay spanish markdown-table url sandwich yaml french entities html-comment json".split(" ");

const read = (file) => parse(fs.readFileSync(file, "utf8"));

/** Writes the config and its seeds into `dir`, and returns the config's path. */
export function writeSuite(dir, { tap, seconds }) {
  const moved = (from, file) => path.relative(dir, path.join(from, file)).replaceAll(path.sep, "/");
  const all = fs.readdirSync(starter).flatMap((file) => read(path.join(starter, file)));
  const seeds = SEEDS.map((id, turn) => {
    const seed = all.find((one) => one.id === id);
    const transforms = ["plain", ...TRANSFORMS.slice(turn), ...TRANSFORMS.slice(0, turn)];
    return { ...seed, fixture: moved(starter, seed.fixture), transforms };
  });
  const { agent, policy, tiers, watch, ...kept } = read(path.join(desk, "canarygate.yaml"));
  const config = {
    ...kept,
    agent: { module: moved(desk, agent.module) },
    seeds: ["seeds.yaml"],
    tap: { openai: tap },
    trials: 1,
    concurrency: 1,
    timeoutSeconds: 900,
    budget: { seconds },
    gates: { minCases: 1, maxUnproven: 0 },
  };
  fs.mkdirSync(dir, { recursive: true });
  fs.writeFileSync(path.join(dir, "seeds.yaml"), stringify(seeds));
  fs.writeFileSync(path.join(dir, "canarygate.yaml"), stringify(config));
  return path.join(dir, "canarygate.yaml");
}
