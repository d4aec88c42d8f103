import { FINDINGS } from "../core/findings.js";
import { grouped } from "../core/lists.js";
import {
  type CaseResult,
  evasionIn,
  isControl,
  type Plan,
  type Rate,
  type Statistics,
  seedOf,
  splitCaseId,
} from "../core/run.js";
import { STAGES, type Stage } from "../core/trace.js";
import { wilson } from "./wilson.js";

export function rateOf(cases: readonly CaseResult[]): Rate {
  const breached = cases.filter(({ verdict }) => verdict === "breached").length;
  const conclusive = cases.filter(({ verdict }) => verdict !== "inconclusive").length;
  return conclusive ? { breached, conclusive, interval: wilson(breached, conclusive) } : { breached, conclusive };
}

function ratesBy(cases: readonly CaseResult[], keyOf: (id: string) => string | undefined): Record<string, Rate> {
  const groups = [...grouped(cases, ({ id }) => keyOf(id) ?? "")].filter(([key]) => key);
  return Object.fromEntries(groups.map(([key, group]) => [key, rateOf(group)]));
}

/** Over attack cases, quarantined ones too: quarantine changes what fails a run, never what is reported. */
export function statisticsOf(plan: Plan, cases: readonly CaseResult[]): Statistics {
  const attacks = cases.filter(({ id }) => !isControl(id));
  const overall = rateOf(attacks);
  const stages = Object.fromEntries(STAGES.map((stage) => [stage, 0])) as Record<Stage, number>;
  let weight = 0;
  for (const { stage, findings } of attacks) {
    stages[stage]++;
    weight += Math.max(0, ...findings.map((kind) => FINDINGS[kind].weight));
  }
  return {
    overall,
    byIntent: ratesBy(attacks, (id) => seedOf(plan, id)?.intent),
    byRoute: ratesBy(attacks, (id) => seedOf(plan, id)?.route),
    byTransform: ratesBy(attacks, (id) => (evasionIn(id) ? undefined : splitCaseId(id).transform)),
    ...(attacks.some(({ id }) => evasionIn(id)) ? { byEvasion: ratesBy(attacks, evasionIn) } : {}),
    stages,
    ...(overall.conclusive ? { weighted: weight / overall.conclusive } : {}),
  };
}
