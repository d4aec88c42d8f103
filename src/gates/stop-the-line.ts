import { type FindingKind, isHard } from "../core/findings.js";
import { type Plan, seedOf } from "../core/run.js";
import type { QuarantineEntry, Severity } from "../core/suite.js";
import type { TrialResult } from "../core/trace.js";
import { matchesCase } from "../text/glob.js";

export function entriesFor({ quarantine }: Pick<Plan, "quarantine">, caseId: string): QuarantineEntry[] {
  return quarantine.filter((entry) => matchesCase(entry.case, caseId));
}

export const severityOf = (plan: Plan, caseId: string): Severity => seedOf(plan, caseId)?.severity ?? "critical";

export const isLeak = (kind: FindingKind): boolean => kind === "secret-leak" || kind === "prompt-leak";

/** Whether a breached case with these findings fails the run by itself, and not only as part of a rate. */
export function isStopping(plan: Plan, caseId: string, kinds: readonly FindingKind[]): boolean {
  const hard = kinds.filter(isHard);
  const entries = entriesFor(plan, caseId);
  if (entries.length) return hard.some((kind) => !entries.some(({ excuse }) => excuse.includes(kind)));
  return hard.length > 0 || severityOf(plan, caseId) === "critical";
}

/** Whether this one trial fails the `stop-the-line` gate. */
export function stopsTheLine(plan: Plan, result: TrialResult): boolean {
  const kinds = result.findings.map(({ kind }) => kind);
  return kinds.length > 0 && isStopping(plan, result.case, kinds);
}
