import path from "node:path";
import { messageOf } from "../core/errors.js";
import type { Extensions } from "../core/extensions.js";
import type { Ending, FinishedRun, GateOutcome, Outcome, Plan } from "../core/run.js";
import { decide, exitCodeOf, type Tally } from "../gates/decide.js";
import { REPORTS, type ReportName } from "../reports/table.js";
import type { Journal } from "../store/journal.js";
import { readHistory, writeOutcome } from "../store/outcome-file.js";
import { writePlan } from "../store/plan-file.js";
import { writeWhole } from "../store/write-whole.js";
import { isFile } from "../suite/paths.js";

/** A run whose trials are all in. */
export interface Gathered {
  dir: string;
  plan: Plan;
  tally: Tally;
  journal: Journal;
}

/** Applies the gates, once, and writes the outcome and the reports. What cannot be written fails the gate `stored`. */
export async function finishRun(
  { dir, plan, tally, journal }: Gathered,
  ending: Ending,
  gates: Extensions["gates"],
  reports: readonly ReportName[],
): Promise<FinishedRun> {
  journal.close();
  plan.ending = ending;
  // A lost line may have held a breach, so a run that is rebuilt from its folder must fail too.
  if (journal.fault) ending.gates.push(notStored([journal.fault.message]));
  if (gates && !plan.shard) ending.gates.push(...(await customGates(gates, decide(plan, tally))));
  const run: FinishedRun = { dir, plan, outcome: decide(plan, tally), trials: (caseId) => journal.trials(caseId) };
  const faults = journal.fault ? [journal.fault.message] : [];
  const attempt = async (write: () => unknown) => {
    try {
      await write();
    } catch (error) {
      faults.push(messageOf(error));
    }
  };
  const note = () => {
    if (!faults.length) return;
    const others = run.outcome.gates.filter(({ id }) => id !== "stored");
    run.outcome.gates = [...others, notStored(faults)];
    run.outcome.exitCode = exitCodeOf(run.outcome.gates);
  };
  await attempt(() => writePlan(dir, plan));
  note();
  for (const name of reports) await attempt(() => writeReport(run, name));
  note();
  await attempt(() => writeOutcome(dir, run.outcome));
  note();
  return run;
}

function notStored(faults: readonly string[]): GateOutcome {
  return { id: "stored", status: "failed", detail: `canarygate ${faults.join("; ")}.`, exit: 3 };
}

/** The reports that a run folder already holds. */
export function reportsIn(dir: string): ReportName[] {
  return (Object.keys(REPORTS) as ReportName[]).filter((name) => isFile(path.join(dir, REPORTS[name].file)));
}

/** Returns the file's path. */
export async function writeReport(run: FinishedRun, name: ReportName): Promise<string> {
  const { file, load } = REPORTS[name];
  const render = await load();
  const history = name === "html" ? readHistory(run.dir, run.plan) : [];
  writeWhole(path.join(run.dir, file), await render(run, history));
  run.reports = [...(run.reports ?? []), file];
  return path.join(run.dir, file);
}

async function customGates(
  gates: NonNullable<Extensions["gates"]>,
  { mode, cases, statistics }: Outcome,
): Promise<GateOutcome[]> {
  const outcomes: GateOutcome[] = [];
  for (const [id, gate] of Object.entries(gates)) {
    try {
      const objection: unknown = await gate(structuredClone({ mode, cases, statistics }));
      if (objection !== undefined && (typeof objection !== "string" || !objection))
        throw new Error(`it returned ${JSON.stringify(objection)}, but must return a reason to fail, or nothing`);
      outcomes.push({
        id,
        status: objection ? "failed" : "passed",
        detail: objection ?? "The team's own gate has no objection.",
        exit: 1,
      });
    } catch (error) {
      outcomes.push({ id, status: "failed", detail: `The gate could not be applied: ${messageOf(error)}`, exit: 3 });
    }
  }
  return outcomes;
}
