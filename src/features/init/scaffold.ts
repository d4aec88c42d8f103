import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { stringify } from "yaml";
import { UsageError } from "../../core/errors.js";
import { mapValues } from "../../core/lists.js";
import { findYaml, isFile, missingFile, shownPath } from "../../suite/paths.js";
import { starterPath, writeNew } from "../../suite/starter.js";
import { editorSchemas } from "./schemas.js";

type Files = Record<string, string | Uint8Array>;

export interface Scaffolded {
  /** Relative to the folder. */
  written: string[];
  kept: string[];
  /** The config that was there before, if one was. Only schemas are added to it. */
  existing?: string;
}

const template = (name: string) => fs.readFileSync(starterPath(name), "utf8");
const namesIn = (folder: string) => globSync("**", { cwd: starterPath(folder) }).sort();
const modeline = (name: string, up = "") => `# yaml-language-server: $schema=${up}schemas/${name}.schema.json\n`;

function schemaFiles(): Files {
  const schemas = Object.entries(mapValues(editorSchemas(), (schema) => `${JSON.stringify(schema, null, 2)}\n`));
  return Object.fromEntries(schemas.map(([name, text]) => [`schemas/${name}.schema.json`, text]));
}

function commonFiles(): Files {
  const corpus = namesIn("corpus").map((name) => [`corpus/${name}`, fs.readFileSync(starterPath(`corpus/${name}`))]);
  return {
    "seeds.yaml": modeline("seeds") + template("scaffold/seeds.yaml"),
    ...Object.fromEntries(corpus),
    // Git must not change a fixture's line endings: the same key gives the same bytes on every machine.
    "corpus/.gitattributes": "* -text\n",
    ".canarygate/.gitignore": "*\n",
  };
}

function sampleFiles(): Files {
  const seeds = namesIn("seeds").map((name) => [
    `sample/seeds/${name}`,
    modeline("seeds", "../../") + template(`seeds/${name}`).replaceAll("fixture: ../", "fixture: ../../"),
  ]);
  return {
    "sample/agent.ts": template("scaffold/agent.ts"),
    "sample/gateway.ts": template("scaffold/gateway.ts"),
    ...Object.fromEntries(seeds),
  };
}

function configText(dir: string, agent?: string): string {
  const tiers = template("scaffold/tiers.yaml");
  if (!agent) return `${modeline("canarygate")}${template("scaffold/sample.yaml")}\n${tiers}`;
  const name = shownPath(agent, dir);
  const scalar = /^[\w./-]+$/.test(name) ? stringify(name).trim() : JSON.stringify(name);
  const own = template("scaffold/own.yaml").replace("AGENT", () => scalar);
  return `${modeline("canarygate")}${own}\n${tiers.replaceAll("policy: true", "# policy: true")}`;
}

/** Writes a suite for the sample agent, or for the module `agent`. A file that is there already stays as it is. */
export function scaffold(dir: string, agent?: string): Scaffolded {
  if (isFile(dir)) throw new UsageError(`${shownPath(dir)} is a file. Name a folder, or an agent with --agent.`);
  if (agent && !isFile(agent)) throw new UsageError(missingFile("agent", agent, path.resolve(agent)));
  const existing = findYaml(dir, "canarygate");
  if (existing && agent)
    throw new UsageError(
      `${shownPath(existing)} exists, and init overwrites nothing. Set its "agent" by hand, delete it first, or name another folder.`,
    );
  // The config comes last, so that an init that was cut short is finished by the next.
  const files = existing
    ? schemaFiles()
    : {
        ...schemaFiles(),
        ...commonFiles(),
        ...(agent ? {} : sampleFiles()),
        "canarygate.yaml": configText(dir, agent),
      };
  const result: Scaffolded = { written: [], kept: [], existing };
  for (const [name, content] of Object.entries(files))
    result[writeNew(path.join(dir, name), content) ? "written" : "kept"].push(name);
  return result;
}
