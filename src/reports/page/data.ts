// The data embedded in report.html. It never changes, so components import it.
import { splitCaseId, trialCount } from "../../core/run.js";
import { VERDICTS } from "../../core/verdict.js";
import type { pageData } from "../html/page-data.js";

export const data: ReturnType<typeof pageData> = JSON.parse(document.getElementById("data")?.textContent ?? "");

const seeds = new Map(data.seeds.map((seed) => [seed.id, seed]));

/** Every case with its seed, the worst verdicts first. */
export const entries = data.cases
  .map((result) => {
    const { seed: seedId, transform } = splitCaseId(result.id);
    const seed = seeds.get(seedId);
    const reason = data.reasons[result.reason ?? -1]?.reason;
    const ofCase = [
      result.id,
      result.verdict,
      result.proof,
      result.findings,
      result.quarantined && "quarantined",
      reason,
    ];
    const ofSeed = [seed?.name, seed?.route, seed?.intent, seed?.severity, seed?.tags];
    return { ...result, reason, seed, seedId, transform, searchText: [...ofCase, ...ofSeed].join(" ").toLowerCase() };
  })
  .sort((a, b) => VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict));
export type Entry = (typeof entries)[number];

export const NO_FILTER = { search: "", verdict: "", intent: "", route: "", finding: "" };
export type Filter = typeof NO_FILTER;

export function matching({ search, verdict, intent, route, finding }: Filter): Entry[] {
  const words = search.toLowerCase().split(/\s+/);
  return entries.filter(
    (entry) =>
      (!verdict || entry.verdict === verdict) &&
      (!intent || entry.seed?.intent === intent) &&
      (!route || entry.seed?.route === route) &&
      (!finding || entry.findings.some((kind) => kind === finding)) &&
      words.every((word) => entry.searchText.includes(word)),
  );
}

export function trialsOf(entry: Entry): string {
  return trialCount(entry) ? `${entry.trials[entry.verdict]} of ${trialCount(entry)}` : "none run";
}
