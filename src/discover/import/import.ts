import path from "node:path";
import { UsageError } from "../../core/errors.js";
import type { ExitCode } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import type { CaseTally } from "../../gates/tally.js";
import type { Prepared } from "../../run/prepare.js";
import { rerun } from "../../run/rerun.js";
import { appendSeeds } from "../../suite/append-seeds.js";
import { realHosts } from "../../text/hosts.js";
import { checkSeedsFile, unlistedWarning } from "../seeds-file.js";
import type { HostChoice } from "../serve/host-seed.js";
import { type Candidate, type Sifted, sift } from "./candidates.js";
import { toEntry } from "./entry.js";
import { readSource, type Source } from "./sources.js";

export interface ImportOptions extends HostChoice {
  key: string;
  /** By default that of the `serve` run, or else live. */
  mode?: Mode;
  /** By default each seed goes in the file of the seed that it was planted in. */
  to?: string;
  /** Also writes the hits that did not fail again. */
  all?: boolean;
  signal: AbortSignal;
}

export interface Imported extends Omit<Sifted, "candidates"> {
  mode: Mode;
  hits: number;
  reruns: (Pick<CaseTally, "trials" | "findings" | "reason"> & { id: string })[];
  written: { file: string; seeds: number }[];
  warnings: string[];
  exitCode: ExitCode;
}

/** Reruns the scanners' hits that are new, and writes those that fail again as seeds. */
export async function importHits(prepared: Prepared, paths: string[], options: ImportOptions): Promise<Imported> {
  if (options.to !== undefined) checkSeedsFile(options.to);
  const sources: Source[] = [];
  for (const given of paths) sources.push(await readSource(given));
  const mode = options.mode ?? modeOf(sources);
  const { candidates, ...counts } = await sift(prepared, sources, { ...options, mode });
  const cases = candidates.map(({ entry }) => entry);
  const { tally, warnings } = await rerun(prepared, cases, { ...options, mode });
  const unread = sources.flatMap(({ warning }) => warning ?? []);
  warnings.push(...unread);

  const kept = candidates.filter(({ entry }) => options.all || tally.of(entry.id).trials.breached);
  const fileOf = ({ hostFile }: Candidate) => options.to ?? hostFile;
  const failed = new Date().toISOString().slice(0, 10);
  const written = [...new Set(kept.map(fileOf))].map((file) => {
    const entries = kept
      .filter((candidate) => fileOf(candidate) === file)
      .map(({ entry, origin }) => {
        const { seed } = entry.blueprint;
        const { findings } = tally.of(entry.id);
        const hosts = realHosts(seed.payload?.en ?? "");
        if (hosts.length)
          warnings.push(`${seed.id} names ${hosts.join(", ")}. Put a reserved host (.example) in its place.`);
        const name = `A prompt from ${origin} arrives by the ${seed.route.name} route`;
        return toEntry(seed, path.resolve(file), name, findings.length ? { failed, findings } : undefined);
      });
    appendSeeds(
      file,
      entries,
      `Imported from a scanner, and rerun in ${mode} mode. Read each payload before you commit it.`,
    );
    return { file, seeds: entries.length };
  });
  if (options.to && kept.length) warnings.push(...unlistedWarning(prepared.suite, options.to));

  const reruns = cases.map(({ id }) => ({ id, ...tally.of(id) }));
  const undecided = reruns.some(({ trials }) => !trials.breached && !trials.held);
  const hits = sources.reduce((sum, source) => sum + source.hits.length, 0);
  const exitCode = undecided || counts.refused.length || unread.length || options.signal.aborted ? 3 : 0;
  return { ...counts, mode, hits, reruns, written, warnings, exitCode };
}

function modeOf(sources: readonly Source[]): Mode {
  const [mode = "live", other] = new Set(sources.flatMap((source) => source.mode ?? []));
  if (other) throw new UsageError("These runs of serve were made in different modes. Pick one with --mode.");
  return mode;
}
