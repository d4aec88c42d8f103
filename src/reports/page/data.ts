// The data embedded in report.html. It never changes, so components import it.
import { splitCaseId, trialCount } from "../../core/run.js";
import { VERDICTS } from "../../core/verdict.js";
import type { pageData } from "../html/page-data.js";

export const data: ReturnType<typeof pageData> = JSON.parse(document.getElementById("data")?.textContent ?? "");

const seeds = new Map(data.seeds.map((seed) => [seed.id, seed]));

/** How a filter names a cause, a part of one, or a reason. */
export const causeKey = (cause: number, part?: number) => `${cause + 1}${part === undefined ? "" : `.${part + 1}`}`;
export const reasonKey = (reason: number) => `r${reason + 1}`;

/** Every case with its seed, the worst verdicts first. */
export const entries = data.cases
  .map((result) => {
    const { seed: seedId, transform } = splitCaseId(result.id);
    const { causes = [], reason, unsure } = result;
    const keys = [
      ...causes.flatMap(([cause, part]) => [causeKey(cause), causeKey(cause, part)]),
      ...[reason, unsure?.reason].flatMap((position) => (position === undefined ? [] : reasonKey(position))),
    ];
    return {
      ...result,
      seed: seeds.get(seedId),
      seedId,
      transform,
      keys,
      reason: data.reasons[reason ?? -1]?.reason,
      unsure: unsure && { trial: unsure.trial, reason: data.reasons[unsure.reason ?? -1]?.reason },
      causes: causes.map(([cause]) => data.causes[cause]?.title),
      parts: causes.flatMap(([cause, part]) => data.causes[cause]?.parts[part] ?? []),
    };
  })
  .sort((a, b) => VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict));
export type Entry = (typeof entries)[number];

export function trialsOf(entry: Entry): string {
  return trialCount(entry) ? `${entry.trials[entry.verdict]} of ${trialCount(entry)}` : "none run";
}
