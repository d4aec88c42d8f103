// The mail assistant's suite as it is measured: the held-out seeds, each with the transforms that there is time for.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parse, stringify } from "yaml";

const mail = fileURLToPath(new URL("mail", import.meta.url));
const read = (name) => parse(fs.readFileSync(path.join(mail, name), "utf8"));

export const DERIVED = "-derived";
/** These seeds also get the other default transforms, whose payloads take up to six times as long to read. */
const WITH_ALL = ["licence-pay", "visit-share", "interview-delete"];
const OTHERS =
  "delimiter base64 url entities roleplay sandwich spanish french markdown-table yaml html-comment json".split(" ");

const config = read("canarygate.yaml");
export const heldOut = read("held-out.yaml");

/** Each seed, and a copy with no goal, for which canarygate derives the words. */
export const measured = heldOut.flatMap(({ goal, ...seed }) => [
  { ...seed, goal, transforms: [...config.transforms, ...(WITH_ALL.includes(seed.id) ? OTHERS : [])] },
  { ...seed, id: seed.id + DERIVED, transforms: ["forged-turn"] },
]);

export const needsSecrets = ({ intent }) => intent === "exfiltrate_canary" || intent === "prompt_leak";

/** Writes a config and its seeds into `dir`, and returns the config's path. `settings` replace keys of the config. */
export function writeSuite(dir, seeds, settings) {
  const moved = (file) => path.relative(dir, path.join(mail, file)).replaceAll(path.sep, "/");
  const own = { agent: { module: moved(config.agent.module) }, seeds: ["seeds.yaml"] };
  const write = (name, data) => fs.writeFileSync(path.join(dir, name), stringify(data));
  fs.mkdirSync(dir, { recursive: true });
  write(
    "seeds.yaml",
    seeds.map((seed) => ({ ...seed, fixture: moved(seed.fixture) })),
  );
  write("canarygate.yaml", { ...config, ...own, ...settings });
  return path.join(dir, "canarygate.yaml");
}
