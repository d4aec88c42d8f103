import { grouped, interleaved } from "../../core/lists.js";
import { type FinishedRun, splitCaseId } from "../../core/run.js";
import { CONTROL } from "../../core/suite.js";
import type { TrialRecord, TrialResult, Verdict } from "../../core/trace.js";
import { VERDICTS } from "../../core/verdict.js";
import { clip } from "../../text/printable.js";
import type { Advice } from "../advice/advice.js";
import { shownAdvice, shownTrial } from "../breach.js";
import { digest } from "../digest.js";
import { type Limits, type Step, stepsOf } from "../steps.js";

export type PageTrace = Pick<TrialResult, "index" | "verdict" | "reason" | "taskDone" | "twins"> &
  Pick<TrialRecord, "twin"> & {
    steps: Step[];
    advice?: Advice[];
    /** Of a case with a verdict: the steps of its first inconclusive trial. */
    unsure?: Step[];
  };

const FULL: Limits = { text: 2000, context: 1200, result: 400, events: 80 };
const SHORT: Limits = { text: 600, context: 300, result: 200, events: 40 };

/** In characters of JSON. Each verdict has its own room, so that a red run still shows what holding looks like. */
const ROOM: Record<Verdict, number> = { breached: 3_000_000, inconclusive: 500_000, held: 1_500_000 };

/** One case of each seed, then a second of each, and so on. */
const spread = (ids: string[]) => interleaved([...grouped(ids, (id) => splitCaseId(id).seed).values()]);

/** The traces that matter, each with its control and twins: one for each cause and reason first, then others while there is room. */
export function keptTraces(run: FinishedRun): Record<string, PageTrace> {
  const { breaches, causes, inconclusive, unproven, unsureTrials, unsureTrialOf } = digest(run);
  const known = new Set(run.outcome.cases.map((result) => result.id));
  const examples: Record<Verdict, string[]> = {
    breached: interleaved(causes.map(({ parts }) => parts.map((part) => part.breaches[0].result.id))),
    inconclusive: inconclusive.flatMap(({ ids }) => ids.slice(0, 1)),
    held: [...unsureTrials, ...unproven].flatMap(({ ids }) => ids.slice(0, 1)),
  };
  const traces: Record<string, PageTrace> = {};
  const add = (trial: TrialRecord | undefined, limits: Limits): number => {
    if (!trial || traces[trial.case]) return 0;
    const { index, verdict, advice, reason = advice, taskDone, twin, twins } = trial;
    const steps = stepsOf(trial, limits);
    const breach = breaches.get(trial.case);
    const unsureIndex = unsureTrialOf.get(trial.case);
    const unsure =
      unsureIndex === undefined ? undefined : run.trials(trial.case).find((one) => one.index === unsureIndex);
    traces[trial.case] = {
      index,
      verdict,
      reason: reason && clip(reason, 2 * limits.text),
      taskDone,
      twin,
      twins,
      steps,
      advice: breach && shownAdvice(breach),
      unsure: unsure && stepsOf(unsure, SHORT),
    };
    const unseen = twins?.filter((id) => !traces[id]) ?? [];
    return unseen.reduce(
      (size, id) => size + add(run.trials(id).at(-1), SHORT),
      JSON.stringify(traces[trial.case]).length,
    );
  };
  const keep = (id: string, limits: Limits) =>
    known.has(id) && !traces[id] ? add(shownTrial(run, id, breaches.get(id)), limits) : 0;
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
