import { plural } from "../../text/printable.js";
import { MODE_NOTES } from "../serve/summary.js";
import type { Imported } from "./import.js";

function outcome({ id, trials, findings, reason }: Imported["reruns"][number]): string {
  const of = `of ${plural(trials.held + trials.breached + trials.inconclusive, "trial")}`;
  if (trials.breached) return `  reproduces    ${id}: ${findings.join(", ")} in ${trials.breached} ${of}`;
  if (trials.held) return `  held          ${id}: no finding in ${trials.held} ${of}`;
  return `  inconclusive  ${id}: ${reason?.split("\n")[0] ?? "it was not run"}`;
}

export function summariseImport({ hits, repeated, known, refused, reruns, written, mode }: Imported): string {
  if (!hits) return "There are no hits, so nothing was imported. That certifies nothing.";
  const counts = Object.entries({
    new: reruns.length,
    repeated,
    "already among the seeds": known,
    [`that cannot be planted (the first: ${refused[0]})`]: refused.length,
  }).flatMap(([what, count]) => (count ? plural(count, what, what) : []));
  const lines = [`${plural(hits, "hit")}: ${counts.join(", ")}.`];
  if (reruns.length) lines.push(`Rerun in ${mode} mode. ${MODE_NOTES[mode]}`, ...reruns.map(outcome));
  for (const { file, seeds } of written) lines.push(`Wrote ${plural(seeds, "seed")} to ${file} for review.`);
  const left = reruns.length - written.reduce((sum, { seeds }) => sum + seeds, 0);
  if (left) lines.push(`${plural(left, "hit")} did not fail again. Only --all writes those.`);
  return lines.join("\n");
}
