import type { GateOutcome, Plan } from "../../core/run.js";
import { percent } from "../../reports/wording.js";
import { count, plural } from "../../text/printable.js";

/** The gates that only a scan has. */
export function scanGates(plan: Plan, trials: number, stopped?: string): GateOutcome[] {
  const gates = [planted(plan, trials)];
  if (stopped) gates.push({ id: "finished", status: "failed", detail: `The scan stopped: ${stopped}.`, exit: 3 });
  return gates;
}

/** A request that got no trial shows as little as an inconclusive one, so the same limit holds. */
function planted({ skipped, gates }: Plan, trials: number): GateOutcome {
  const gate = { id: "planted", exit: 3 } as const;
  const [first] = skipped;
  if (!first) return { ...gate, status: trials ? "passed" : "skipped", detail: "No request was refused." };
  const requests = skipped.length + trials;
  const isOver = skipped.length / requests > gates.maxInconclusive;
  const rate = `${count(skipped.length)} of ${plural(requests, "request")} (${percent(skipped.length / requests)})`;
  return {
    ...gate,
    status: isOver ? "failed" : "passed",
    detail: `${rate} got no trial, ${isOver ? "above" : "within"} ${percent(gates.maxInconclusive)}. The first: ${first.reason}.`,
  };
}
