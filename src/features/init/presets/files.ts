// Fills in a preset's templates.
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { parse } from "yaml";
import { shownPath } from "../../../suite/paths.js";
import { starterPath } from "../../../suite/starter.js";
import { modeline } from "../schemas.js";
import type { Checkout } from "./checkout.js";
import { PRESETS, type Preset, type PresetName } from "./table.js";

const BLANK = /<<(\w+)>>/g;

const template = (name: string) => fs.readFileSync(starterPath(`presets/${name}`), "utf8");

/** A line is left out if one of its blanks has no value. */
function fill(text: string, values: Record<string, string | undefined>): string {
  return text
    .split("\n")
    .filter((line) => [...line.matchAll(BLANK)].every(([, name = ""]) => values[name] !== undefined))
    .map((line) => line.replace(BLANK, (_, name: string) => values[name] ?? ""))
    .join("\n");
}

/** For an agent that names its models as provider/model: the provider, and the path of its API at the scripted model. */
function providerOf(model = ""): { provider: string; apiPath: string } {
  const [, provider = "openai"] = /^([^/]+)\//.exec(model) ?? [];
  return { provider: JSON.stringify(provider), apiPath: provider === "google" ? "/v1beta" : "/v1" };
}

/** The suite's files by their paths in `dir`, with the config last. */
export function presetFiles(name: PresetName, dir: string, checkout: Checkout): Record<string, string> {
  const preset: Preset = PRESETS[name];
  const probes = `${name}-probes`;
  const seeds = template("common/seeds.yaml");
  const values = {
    probes,
    cases: String(parse(seeds).length),
    checkout: JSON.stringify(shownPath(checkout.root, dir)),
    rules: preset.rules,
    settings: preset.settings[0],
    ownSettings: shownPath(path.join(checkout.root, checkout.settings.at(-1) ?? preset.settings[0]), dir),
    trust: checkout.settings.length ? preset.trust : undefined,
    model: checkout.model && JSON.stringify(checkout.model),
    ...providerOf(checkout.model),
  };
  const copied = ["common", name].flatMap((folder) =>
    globSync("**", { cwd: starterPath(`presets/${folder}`), dot: true, ignore: ["*.yaml"] })
      .sort()
      .map((file) => [`${probes}/${file}`, fill(template(`${folder}/${file}`), values)]),
  );
  const agent = fill(template(`${name}/agent.yaml`), values);
  return {
    ...Object.fromEntries(copied),
    [`${probes}/seeds.yaml`]: modeline("seeds", "../") + seeds,
    "canarygate.yaml": modeline("canarygate") + fill(template("suite.yaml"), { ...values, agent }),
  };
}
