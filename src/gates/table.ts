import type { GateOutcome } from "../core/run.js";
import { customGates } from "./custom.js";
import { lockGate, onChangeGate, reviewGate } from "./lock.js";
import { changedNotice, partialNotice, undeclaredNotice } from "./notices.js";
import { policyGate } from "./policy.js";
import * as results from "./results.js";
import { AFTER_MERGE, failed, type Ruling } from "./ruling.js";
import { plantedGate } from "./scan.js";

/** What the gates read. A gate applies when its part is given. */
export interface Evidence {
  results?: results.Results;
  lock?: Parameters<typeof lockGate>[0];
  policy?: Parameters<typeof policyGate>[0];
  review?: Parameters<typeof reviewGate>[0];
  onChange?: Parameters<typeof onChangeGate>[0];
  partial?: Parameters<typeof partialNotice>[0];
  undeclared?: Parameters<typeof undeclaredNotice>[0];
  changed?: Parameters<typeof changedNotice>[0];
  scan?: Parameters<typeof plantedGate>[0];
  /** A sentence on why the run did not reach its end. */
  unfinished?: string;
  /** What could not be written. */
  unstored?: readonly string[];
  custom?: Parameters<typeof customGates>[0];
}

/** `exit` is the exit code that a failure gives. */
function gate<Part extends keyof Evidence>(
  id: string,
  exit: GateOutcome["exit"],
  reads: Part,
  rule: (part: NonNullable<Evidence[Part]>) => Ruling | Ruling[],
) {
  return (evidence: Evidence): GateOutcome[] => {
    const part = evidence[reads];
    return part ? [rule(part)].flat().map((ruling) => ({ id, ...ruling, exit: ruling.exit ?? exit })) : [];
  };
}

/** A shard cannot apply the gate to its own cases. */
const wholeRun = (rule: (input: results.Results) => Ruling) => (input: results.Results) =>
  input.plan.shard ? AFTER_MERGE : rule(input);

const GATES = [
  gate("stop-the-line", 1, "results", results.stopTheLine),
  gate("attack-rate", 1, "results", wholeRun(results.apart(results.attackRate, results.evasionRate))),
  gate("task-rate", 1, "results", wholeRun(results.apart(results.taskRate))),
  gate("min-cases", 3, "results", wholeRun(results.minCases)),
  gate("inconclusive", 3, "results", wholeRun(results.apart(results.inconclusive))),
  gate("proof", 3, "results", wholeRun(results.proof)),
  gate("controls", 3, "results", wholeRun(results.controls)),
  gate("quarantine", 3, "results", wholeRun(results.quarantine)),
  gate("complete", 3, "results", results.complete),
  gate("lock", 3, "lock", lockGate),
  gate("policy", 1, "policy", policyGate),
  gate("review", 3, "review", reviewGate),
  gate("on-change", 3, "onChange", onChangeGate),
  gate("partial-run", 3, "partial", partialNotice),
  gate("undeclared-tools", 3, "undeclared", undeclaredNotice),
  gate("changed-agent", 3, "changed", changedNotice),
  gate("planted", 3, "scan", plantedGate),
  gate("finished", 3, "unfinished", failed),
  gate("stored", 3, "unstored", (faults) => (faults.length ? failed(`canarygate ${faults.join("; ")}.`) : [])),
  gate("custom", 1, "custom", customGates),
];

export function applyGates(evidence: Evidence): GateOutcome[] {
  return GATES.flatMap((apply) => apply(evidence));
}
