// A breached case, with its findings and the advice on it.
import { effectTool } from "../core/effects.js";
import type { Finding } from "../core/findings.js";
import { distinct } from "../core/lists.js";
import { type CaseResult, type FinishedRun, type PlannedSeed, seedOf } from "../core/run.js";
import { EFFECTS } from "../core/suite.js";
import { decidingTrial } from "../core/verdict.js";
import { isStopping } from "../gates/stop-the-line.js";
import { clip } from "../text/printable.js";
import type { Advice } from "./advice/advice.js";
import { adviceOn, inOrderOfBlame } from "./advice/table.js";

export type Offence = Pick<Finding, "kind" | "tool">;

export interface Breach {
  result: CaseResult;
  seed?: PlannedSeed;
  /** One for each kind and tool, in the order of blame. */
  findings: (Offence & { detail: string })[];
  /** The trial that reports show, which has the first of those findings, and the advice on it. */
  trial?: number;
  advice?: Advice;
  /** It fails the run by itself, and not only as part of a rate. */
  stopsTheLine: boolean;
  /** Quarantine takes it out of the gates. */
  excused: boolean;
}

const MOST_FINDINGS = 20;

export function offenceName({ kind, tool }: Offence): string {
  const effect = EFFECTS.find((one) => effectTool(one) === tool);
  return effect ? `${kind} (${effect})` : tool && kind !== "canary-tool" ? `${kind} in ${clip(tool, 80)}` : kind;
}

export const findingLines = ({ findings }: Breach) => findings.map((found) => `${offenceName(found)}: ${found.detail}`);

export function breachOf(run: FinishedRun, result: CaseResult): Breach {
  const trials = run.trials(result.id);
  const all = inOrderOfBlame(
    trials.flatMap((trial) => trial.findings),
    run.plan,
  );
  const findings = distinct(all, ({ kind, tool }) => `${kind} ${tool ?? ""}`)
    .slice(0, MOST_FINDINGS)
    .map(({ kind, tool, detail }) => ({ kind, tool, detail: clip(detail ?? "", 400) }));
  const trial = trials.find((one) => one.findings.some((finding) => finding === all[0]));
  const stopsTheLine = isStopping(run.plan, result.id, result.findings);
  return {
    result,
    seed: seedOf(run.plan, result.id),
    findings,
    trial: trial?.index,
    advice: trial && adviceOn(trial, run.plan),
    stopsTheLine,
    excused: Boolean(result.quarantined) && !stopsTheLine,
  };
}

/** The trial that stands for a case. A breach's advice counts events in this one. */
export function shownTrial(run: FinishedRun, caseId: string, breach?: Breach) {
  const trials = run.trials(caseId);
  return trials.find(({ index }) => index === breach?.trial) ?? decidingTrial(trials);
}
