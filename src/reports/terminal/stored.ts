// One trial of a stored run, for `show`.

import { UsageError } from "../../core/errors.js";
import { type CaseResult, type FinishedRun, splitCaseId } from "../../core/run.js";
import type { TrialRecord } from "../../core/trace.js";
import { didYouMean } from "../../text/nearest.js";
import { someOf } from "../../text/quote.js";
import { grouped, isControl } from "../digest.js";
import { nameOf, placeOf, RESTRICTED_NOTE, replayCommand, timeOf } from "../wording.js";
import { type Look, Pen } from "./pen.js";
import { renderTrial } from "./trace.js";

const WORST_FIRST = ["breached", "inconclusive", "held"];

/** A seed's id stands for its worst case. */
export function findStoredCase({ dir, plan, outcome }: FinishedRun, id: string): CaseResult {
  const isMeant = (caseId: string) => caseId === id || splitCaseId(caseId).seed === id;
  const rank = (result: CaseResult) => 2 * WORST_FIRST.indexOf(result.verdict) + Number(isControl(result.id));
  const [found] = outcome.cases.filter((result) => isMeant(result.id)).sort((a, b) => rank(a) - rank(b));
  if (found) return found;
  if (plan.cases.some(isMeant)) throw new UsageError(`${id} belongs to another shard than the one in ${dir}.`);
  const skipped = plan.skipped.find((entry) => isMeant(entry.id));
  if (skipped) throw new UsageError(`${id} was skipped in ${dir}: ${skipped.reason}.`);
  const names = id.includes("/") ? plan.cases : plan.seeds.map((seed) => seed.id);
  throw new UsageError(`There is no case "${id}" in ${dir}.${didYouMean(id, names)}`);
}

/** Every trial of a case gets the same fixture, so those that held after the first do not store it again. */
function withFixture(trial: TrialRecord, trials: TrialRecord[]): TrialRecord {
  const stored = trials.flatMap(({ trace }) => trace).find((event) => event.type === "delivered" && event.text);
  if (stored?.type !== "delivered") return trial;
  const { text, payload } = stored;
  const trace = trial.trace.map((event) => (event.type === "delivered" ? { ...event, text, payload } : event));
  return { ...trial, trace };
}

export function renderStoredTrial(
  { dir, plan }: FinishedRun,
  trial: TrialRecord,
  trials: TrialRecord[],
  look: Look,
): string {
  const seed = plan.seeds.find(({ id }) => id === splitCaseId(trial.case).seed);
  const model = plan.mode === "obedient" ? "obedient mode, with a scripted model" : "live mode";
  const verdicts = [...grouped(trials, ({ verdict }) => verdict)].map(
    ([verdict, group]) =>
      `${someOf(
        group.map(({ index }) => String(index)),
        10,
      )} ${verdict}`,
  );
  const facts = {
    Seed: seed && [placeOf(seed.where), seed.restricted ? RESTRICTED_NOTE : nameOf(seed)].filter(Boolean).join(" · "),
    Run: `${dir} · ${timeOf(plan.startedAt)} · ${model}`,
    Trials: trials.length > 1 && `${verdicts.join("; ")}. Choose one with --trial.`,
  };
  const pen = new Pen(look);
  const label = (name: string) => pen.ink(`${name}:`.padEnd(8), "dim");
  for (const [name, text] of Object.entries(facts)) if (text) pen.wrap(text, undefined, 8, label(name));
  pen.line(label("Replay"), pen.ink(replayCommand(plan, trial.case)));
  return `${renderTrial(withFixture(trial, trials), { ...look, whole: true })}\n${pen}`;
}
