import type { CaseEntry } from "../cases/catalogue.js";
import type { Case } from "../core/case.js";
import type { TrialRecord } from "../core/trace.js";
import type { Harness } from "./harness.js";

export interface Schedule {
  cases: readonly CaseEntry[];
  trials: number;
  concurrency: number;
  /** Trials that an earlier run has already made. */
  isDone(caseId: string, index: number): boolean;
  isStopped(): boolean;
  onTrial(record: TrialRecord): void;
}

interface Job {
  subject(): Promise<Case>;
  indexes: number[];
}

/** Every seed's first case, then every seed's second, and so on: a run that is cut short has still met each route. */
function breadthFirst(cases: readonly CaseEntry[]): CaseEntry[] {
  const rounds: CaseEntry[][] = [];
  let round = 0;
  for (const [i, entry] of cases.entries()) {
    round = entry.blueprint === cases[i - 1]?.blueprint ? round + 1 : 0;
    if (round === rounds.length) rounds.push([]);
    rounds[round]?.push(entry);
  }
  return rounds.flat();
}

/** A case is built when its first trial is due, and let go after its last. */
function* jobsOf(harness: Harness, { cases, trials, isDone }: Schedule): Generator<Job> {
  const every = Array.from({ length: trials }, (_, index) => index);
  for (const entry of breadthFirst(cases)) {
    const indexes = every.filter((index) => !isDone(entry.id, index));
    let built: Promise<Case> | undefined;
    const subject = () => {
      built ??= harness.build(entry);
      return built;
    };
    if (!harness.seesModel) for (const index of indexes) yield { subject, indexes: [index] };
    else if (indexes.length) yield { subject, indexes };
  }
}

/** Runs the trials, `concurrency` at a time. Nothing is queued up front, so memory does not grow with the suite. */
export async function runSchedule(harness: Harness, schedule: Schedule): Promise<void> {
  const jobs = jobsOf(harness, schedule);
  let broke: { error: unknown } | undefined;
  const work = async () => {
    for (let job = jobs.next(); !job.done; job = jobs.next()) {
      for (const index of job.value.indexes) {
        if (broke || schedule.isStopped()) return;
        schedule.onTrial(await harness.trial(await job.value.subject(), index));
      }
    }
  };
  const giveUp = (error: unknown) => {
    broke ??= { error };
    harness.stop();
  };
  await Promise.all(Array.from({ length: schedule.concurrency }, () => work().catch(giveUp)));
  if (broke) throw broke.error;
}
