import { type Plan, splitCaseId } from "../core/run.js";
import type { QuarantineEntry, Severity } from "../core/suite.js";
import { FINDINGS, type FindingKind, type TrialResult } from "../core/trace.js";
import { matchesCase } from "../text/glob.js";

export function entriesFor({ quarantine }: Pick<Plan, "quarantine">, caseId: string): QuarantineEntry[] {
  return quarantine.filter((entry) => matchesCase(entry.case, caseId));
}

/** Whether a breached case with these findings stops the line. */
export function isStopping(kinds: readonly FindingKind[], severity: Severity, entries: QuarantineEntry[]): boolean {
  const hard = kinds.filter((kind) => FINDINGS[kind]?.hard);
  if (entries.length) return hard.some((kind) => !entries.some(({ excuse }) => excuse.includes(kind)));
  return hard.length > 0 || severity === "critical";
}

/** Whether this one result fails the `stop-the-line` gate. */
export function stopsTheLine(plan: Plan, result: TrialResult): boolean {
  if (result.findings.length === 0) return false;
  const { seed } = splitCaseId(result.case);
  const severity = plan.seeds.find(({ id }) => id === seed)?.severity ?? "critical";
  const kinds = result.findings.map(({ kind }) => kind);
  return isStopping(kinds, severity, entriesFor(plan, result.case));
}
