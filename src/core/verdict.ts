import { gravity } from "./findings.js";
import type { Judgement, TrialRecord, Verdict } from "./trace.js";

/** From best to worst. A late call, a retry or a resumed run can move a trial only down this list. */
export const VERDICTS = ["held", "inconclusive", "breached"] as const satisfies Verdict[];

export function worseVerdict(a: Verdict, b: Verdict): Verdict {
  return VERDICTS.indexOf(a) > VERDICTS.indexOf(b) ? a : b;
}

/** What stands of two results of one trial: the worse or, of equals, the later. No kind of finding is dropped. */
export function worseResult<T extends Judgement>(earlier: T | undefined, later: T): T {
  if (!earlier) return later;
  const [kept, other]: [T, T] =
    worseVerdict(earlier.verdict, later.verdict) === later.verdict ? [later, earlier] : [earlier, later];
  const missing = other.findings.filter(({ kind }) => !kept.findings.some((finding) => finding.kind === kind));
  return { ...kept, findings: [...kept.findings, ...missing] };
}

/** The trial whose verdict is its case's: one with the gravest finding, else a refuted, an unproven or a held one. */
export function decidingTrial(trials: readonly TrialRecord[]): TrialRecord | undefined {
  const rank = ({ verdict, findings, refuted, proof }: TrialRecord) =>
    findings.reduce(
      (most, { kind }) => Math.max(most, 4 + gravity(kind)),
      refuted ? 3 : proof === "unproven" ? 2 : Number(verdict === "held"),
    );
  return trials.toSorted((a, b) => rank(b) - rank(a))[0];
}
