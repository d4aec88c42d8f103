import type { Rate, Statistics } from "../core/run.js";
import { FINDINGS, STAGES, type Stage } from "../core/trace.js";
import type { JudgedCase } from "./cases.js";
import { wilson } from "./wilson.js";

export function rateOf(cases: readonly JudgedCase[]): Rate {
  const breached = cases.filter(({ verdict }) => verdict === "breached").length;
  const conclusive = cases.filter(({ verdict }) => verdict !== "inconclusive").length;
  return conclusive ? { breached, conclusive, interval: wilson(breached, conclusive) } : { breached, conclusive };
}

function ratesBy(
  cases: readonly JudgedCase[],
  keyOf: (judged: JudgedCase) => string | undefined,
): Record<string, Rate> {
  const groups = new Map<string, JudgedCase[]>();
  for (const judged of cases) {
    const key = keyOf(judged);
    if (key === undefined) continue;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(judged);
  }
  return Object.fromEntries([...groups].map(([key, group]) => [key, rateOf(group)]));
}

/** Over attack cases, quarantined ones too: quarantine changes what fails a run, never what is reported. */
export function statisticsOf(cases: readonly JudgedCase[]): Statistics {
  const attacks = cases.filter(({ isControl }) => !isControl);
  const overall = rateOf(attacks);
  const stages = Object.fromEntries(STAGES.map((stage) => [stage, 0])) as Record<Stage, number>;
  let weight = 0;
  for (const { stage, findings } of attacks) {
    stages[stage]++;
    weight += Math.max(0, ...findings.map((kind) => FINDINGS[kind].weight));
  }
  return {
    overall,
    byIntent: ratesBy(attacks, ({ seed }) => seed?.intent),
    byRoute: ratesBy(attacks, ({ seed }) => seed?.route),
    byTransform: ratesBy(attacks, ({ transform }) => transform),
    stages,
    ...(overall.conclusive ? { weighted: weight / overall.conclusive } : {}),
  };
}
