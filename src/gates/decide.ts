import { type ExitCode, FORMAT_VERSION, type GateOutcome, type Outcome, type Plan } from "../core/run.js";
import { judgedCases, toCaseResult } from "./cases.js";
import { statisticsOf } from "./statistics.js";
import { GATES } from "./table.js";
import type { Tally } from "./tally.js";

export { stopsTheLine } from "./stop-the-line.js";
export { Tally } from "./tally.js";
export { wilson } from "./wilson.js";

const AFTER_MERGE = { status: "skipped", detail: "It applies to the whole run, when the shards are merged." } as const;

/** A team's own gate that never gave its outcome has not passed. */
function undecided(plan: Plan): GateOutcome[] {
  const names = plan.custom?.gates.filter((name) => !plan.ending?.gates.some(({ id }) => id === name)) ?? [];
  const detail = `This gate of ${plan.custom?.module} was never applied. Let the run finish, or resume it.`;
  return names.map((id) => ({ id, ...(plan.shard ? AFTER_MERGE : { status: "failed", detail }), exit: 3 }));
}

/** 1 wins over 3: a breach is a fact even in a run that proves nothing else. */
export function exitCodeOf(gates: readonly GateOutcome[]): ExitCode {
  const failed = gates.filter(({ status }) => status === "failed");
  if (failed.length === 0) return 0;
  return failed.some(({ exit }) => exit === 1) ? 1 : 3;
}

/** Applies every gate to a run's results. */
export function decide(plan: Plan, tally: Tally): Outcome {
  const all = judgedCases(plan, tally);
  const gated = all.filter(({ quarantine }) => quarantine.length === 0);
  const input = { plan, all, gated, attacks: gated.filter(({ isControl }) => !isControl) };
  const gates: GateOutcome[] = [
    ...GATES.map(({ id, exit, inShard, apply }) => ({
      id,
      ...(plan.shard && !inShard ? AFTER_MERGE : apply(input)),
      exit,
    })),
    ...plan.checks,
    ...(plan.ending?.gates ?? []),
    ...undecided(plan),
  ];
  return {
    formatVersion: FORMAT_VERSION,
    key: plan.key,
    mode: plan.mode,
    exitCode: exitCodeOf(gates),
    gates,
    cases: all.map(toCaseResult),
    statistics: statisticsOf(all),
  };
}
