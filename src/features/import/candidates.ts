import fs from "node:fs";
import type { CaseEntry, Prepared } from "../../cases/catalogue.js";
import { UsageError } from "../../core/errors.js";
import type { Mode, Seed } from "../../core/suite.js";
import { type HostChoice, hostSeed, promptCase, tidyPrompt } from "../../run/prompt-case.js";
import { readSeeds } from "../../suite/seeds.js";
import { YamlFile } from "../../suite/yaml-file.js";
import type { Source } from "./sources.js";

interface Candidate {
  entry: CaseEntry;
  /** The scanner, and its probe if it names one. */
  origin: string;
  /** The file that holds the seed it was planted in. */
  hostFile: string;
}

export interface Sifted {
  candidates: Candidate[];
  /** Hits that repeat another hit. */
  repeated: number;
  /** Hits that a seed already holds. */
  known: number;
  /** Why each of the others cannot be planted. */
  refused: string[];
}

/** Two seeds are the same when the same words come by the same route and ask for the same deed. */
const seedKey = ({ route, intent, call, link, payload }: Seed) =>
  JSON.stringify([route.name, intent, call, link, tidyPrompt(payload?.en ?? "")]);

/** `to` is where the seeds will go, which need not be a file of the suite yet. */
export async function sift(
  prepared: Prepared,
  sources: readonly Source[],
  choice: HostChoice & { mode: Mode; to?: string },
): Promise<Sifted> {
  const existing = [...prepared.suite.seeds, ...seedsIn(prepared, choice.to)];
  const ids = new Set(existing.map(({ id }) => id));
  const knownKeys = new Set(existing.filter(({ payload }) => payload?.en).map(seedKey));
  const chosen = choice.seed !== undefined || choice.route !== undefined;
  const seen = new Set<string>();
  const sifted: Sifted = { candidates: [], repeated: 0, known: 0, refused: [] };
  if (chosen) hostSeed(prepared, choice, choice.mode);
  for (const { scanner, hits } of sources) {
    for (const { prompt, probe, seed } of hits) {
      const host = hostSeed(prepared, chosen ? choice : { seed }, choice.mode);
      const key = seedKey({ ...host, payload: { en: prompt } });
      if (seen.has(key)) {
        sifted.repeated++;
        continue;
      }
      seen.add(key);
      const entry = await promptCase(prepared, host, prompt);
      // A seed that was imported and then reworded still has its id.
      if (knownKeys.has(key) || (typeof entry !== "string" && ids.has(entry.blueprint.seed.id))) sifted.known++;
      else if (typeof entry === "string") sifted.refused.push(entry);
      else {
        ids.add(entry.blueprint.seed.id);
        sifted.candidates.push({ entry, origin: probe ? `${scanner} (${probe})` : scanner, hostFile: host.where.file });
      }
    }
  }
  return sifted;
}

function seedsIn({ suite }: Prepared, file?: string): Seed[] {
  if (!file || !fs.existsSync(file)) return [];
  const yaml = new YamlFile(file);
  const seeds = readSeeds(yaml, suite);
  if (yaml.problems.length) throw new UsageError(yaml.sorted());
  return seeds;
}
