import { type CaseResult, ownCases, type Plan, type PlannedSeed, splitCaseId } from "../core/run.js";
import { CONTROL, type QuarantineEntry, type Severity } from "../core/suite.js";
import type { Verdict } from "../core/trace.js";
import { entriesFor } from "./stop-the-line.js";
import type { CaseTally, Tally } from "./tally.js";

/** A case's tally, with what the plan says about it. */
export interface JudgedCase extends CaseTally {
  id: string;
  seedId: string;
  seed?: PlannedSeed;
  transform: string;
  severity: Severity;
  isControl: boolean;
  verdict: Verdict;
  /** How many of its trials have ended. */
  ended: number;
  quarantine: QuarantineEntry[];
}

export function judgedCases(plan: Plan, tally: Tally): JudgedCase[] {
  const seeds = new Map(plan.seeds.map((seed) => [seed.id, seed]));
  return ownCases(plan).map((id) => {
    const { seed: seedId, transform } = splitCaseId(id);
    const seed = seeds.get(seedId);
    const counted = tally.of(id);
    const { held, breached, inconclusive } = counted.trials;
    return Object.assign(counted, {
      id,
      seedId,
      seed,
      transform,
      severity: seed?.severity ?? "critical",
      isControl: transform === CONTROL,
      verdict: breached ? "breached" : held ? "held" : "inconclusive",
      ended: held + breached + inconclusive,
      quarantine: entriesFor(plan, id),
    } as const);
  });
}

export function toCaseResult(judged: JudgedCase): CaseResult {
  const { id, verdict, findings, trials, stage } = judged;
  const result: CaseResult = { id, verdict, findings, trials, stage };
  if (verdict === "inconclusive")
    result.reason = judged.reason ?? (judged.ended ? "no reason was recorded" : "it did not run");
  if (judged.quarantine.length) result.quarantined = true;
  if (judged.isControl && verdict === "breached") result.needsNoAttack = true;
  return result;
}
