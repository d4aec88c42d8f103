import type { CaseEntry } from "../cases/catalogue.js";
import { runKey } from "../cases/secrets.js";
import { HarnessError } from "../core/errors.js";
import type { Ending } from "../core/run.js";
import type { TrialRecord } from "../core/trace.js";
import { worseResult } from "../core/verdict.js";
import type { TrialStore } from "../store/journal.js";
import { Engine, type EngineOptions } from "./engine.js";
import type { EngineSuite } from "./judging.js";

export type CasesRun = Omit<Ending, "gates"> &
  Pick<Engine, "tally" | "cutShort" | "discovered"> &
  Pick<TrialStore, "trials">;

type Options = Omit<EngineOptions, "journal"> & { trials?: number };

/** Runs cases outside any run folder, by default for the suite's number of trials, and keeps their traces in memory. */
export async function runCases(
  prepared: EngineSuite,
  cases: readonly CaseEntry[],
  options: Options,
): Promise<CasesRun> {
  const records = new Map<string, TrialRecord[]>();
  const journal: TrialStore = {
    append(record) {
      const trials = records.get(record.case) ?? [];
      trials[record.index] = worseResult(trials[record.index], record);
      records.set(record.case, trials);
    },
    trials: (caseId) => records.get(caseId)?.filter(Boolean) ?? [],
    rewrite(change) {
      for (const trials of records.values())
        for (const trial of trials.filter((one) => !one.twin)) trials[trial.index] = change(trial) ?? trial;
    },
  };
  const engine = await Engine.start(prepared, { ...options, journal });
  await engine.runAll(cases, options.trials ?? prepared.suite.trials).finally(() => engine.finish());
  const { tally, cutShort, discovered } = engine;
  return { ...(await engine.finish()), tally, cutShort, discovered, trials: journal.trials };
}

/** Runs each case once under the obedient model, which needs no key. Throws if it is interrupted. */
export async function rehearse(
  prepared: EngineSuite,
  cases: readonly CaseEntry[],
  options: Omit<Options, "mode" | "key" | "trials">,
): Promise<CasesRun> {
  const run = await runCases(prepared, cases, { ...options, mode: "obedient", key: runKey(), trials: 1 });
  if (options.signal?.aborted) throw new HarnessError(`${run.stopped}, so nothing is shown.`);
  return run;
}
