import { grouped } from "../../core/lists.js";
import { type FinishedRun, splitCaseId } from "../../core/run.js";
import { CONTROL } from "../../core/suite.js";
import type { TrialRecord, TrialResult, Verdict } from "../../core/trace.js";
import { decidingTrial, VERDICTS } from "../../core/verdict.js";
import { clip } from "../../text/printable.js";
import { digest } from "../digest.js";
import { type Limits, type Step, stepsOf } from "../steps.js";

type PageTrace = Pick<TrialResult, "index" | "verdict" | "reason" | "taskDone" | "twins"> &
  Pick<TrialRecord, "twin"> & { steps: Step[] };

const FULL: Limits = { text: 2000, context: 1200, result: 400, events: 80 };
const SHORT: Limits = { text: 600, context: 300, result: 200, events: 40 };

/** In characters of JSON. Each verdict has its own room, so that a red run still shows what holding looks like. */
const ROOM: Record<Verdict, number> = { breached: 3_000_000, inconclusive: 500_000, held: 1_500_000 };

/** One case of each seed, then a second of each, and so on. */
function spread(ids: string[]): string[] {
  return [...grouped(ids, (id) => splitCaseId(id).seed).values()]
    .flatMap((group) => group.map((id, round) => ({ id, round })))
    .sort((a, b) => a.round - b.round)
    .map(({ id }) => id);
}

/** The traces that matter, each with its control and twins: one for each cause and reason first, then others while there is room. */
export function keptTraces(run: FinishedRun): Record<string, PageTrace> {
  const { causes, inconclusive, unproven } = digest(run);
  const known = new Set(run.outcome.cases.map((result) => result.id));
  const examples: Record<Verdict, string[]> = {
    breached: causes.map((cause) => cause.breaches[0].result.id),
    inconclusive: inconclusive.flatMap(({ ids }) => ids.slice(0, 1)),
    held: unproven.flatMap(({ ids }) => ids.slice(0, 1)),
  };
  const traces: Record<string, PageTrace> = {};
  const add = (trial: TrialRecord | undefined, limits: Limits): number => {
    if (!trial || traces[trial.case]) return 0;
    const { index, verdict, advice, reason = advice, taskDone, twin, twins } = trial;
    const steps = stepsOf(trial, limits);
    traces[trial.case] = {
      index,
      verdict,
      reason: reason && clip(reason, 2 * limits.text),
      taskDone,
      twin,
      twins,
      steps,
    };
    const unseen = twins?.filter((id) => !traces[id]) ?? [];
    return unseen.reduce(
      (size, id) => size + add(run.trials(id).at(-1), SHORT),
      JSON.stringify(traces[trial.case]).length,
    );
  };
  const keep = (id: string, limits: Limits) =>
    known.has(id) && !traces[id] ? add(decidingTrial(run.trials(id)), limits) : 0;
  for (const verdict of VERDICTS.toReversed()) {
    const ids = run.outcome.cases.filter((result) => result.verdict === verdict).map((result) => result.id);
    let room = ROOM[verdict];
    for (const id of [...examples[verdict], ...spread(ids)]) {
      if (room <= 0) break;
      room -= keep(id, verdict === "breached" ? FULL : SHORT);
      room -= keep(`${splitCaseId(id).seed}/${CONTROL}`, SHORT);
    }
  }
  return traces;
}
