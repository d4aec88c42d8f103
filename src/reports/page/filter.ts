import { splitCaseId } from "../../core/run.js";
import type { PageCase, PageData, PageSeed } from "./data.js";

export interface Entry extends PageCase {
  seed?: PageSeed;
  seedId: string;
  transform: string;
  /** What search looks through, in lower case. */
  text: string;
}

export const NO_FILTER = { search: "", verdict: "", intent: "", route: "", finding: "" };
export type Filter = typeof NO_FILTER;

const ORDER = { breached: 0, inconclusive: 1, held: 2 };

/** Every case with its seed, the worst verdicts first. */
export function entriesOf(data: PageData): Entry[] {
  const seeds = new Map(data.seeds.map((seed) => [seed.id, seed]));
  return data.cases
    .map((result) => {
      const { seed: seedId, transform } = splitCaseId(result.id);
      const seed = seeds.get(seedId);
      const reason = data.inconclusive[result.reason ?? -1]?.reason;
      const ofSeed = [seed?.name, seed?.route, seed?.intent, seed?.severity, seed?.tags];
      const words = [
        result.id,
        result.verdict,
        result.findings,
        result.quarantined && "quarantined",
        reason,
        ...ofSeed,
      ];
      return { ...result, seed, seedId, transform, text: words.join(" ").toLowerCase() };
    })
    .sort((a, b) => ORDER[a.verdict] - ORDER[b.verdict]);
}

export function matching(entries: Entry[], { search, verdict, intent, route, finding }: Filter): Entry[] {
  const words = search.toLowerCase().split(/\s+/);
  return entries.filter(
    (entry) =>
      (!verdict || entry.verdict === verdict) &&
      (!intent || entry.seed?.intent === intent) &&
      (!route || entry.seed?.route === route) &&
      (!finding || entry.findings.some((kind) => kind === finding)) &&
      words.every((word) => entry.text.includes(word)),
  );
}

export function trialsOf({ trials, verdict }: PageCase): string {
  const all = trials.held + trials.breached + trials.inconclusive;
  return all ? `${trials[verdict]} of ${all}` : "none run";
}
