import type { Plan } from "../core/run.js";
import { failed, passed, percent, type Ruling, share, skipped } from "./ruling.js";

/** A scanner's request that got no trial shows as little as an inconclusive one, so the same limit holds. */
export function plantedGate({ plan, trials }: { plan: Pick<Plan, "skipped" | "gates">; trials: number }): Ruling {
  const { skipped: refused, gates } = plan;
  if (!refused[0]) return (trials ? passed : skipped)("No request was refused.");
  const requests = refused.length + trials;
  const rate = `${share(refused.length, requests, "request")} got no trial`;
  const limit = `${percent(gates.maxInconclusive)}. The first: ${refused[0].reason}.`;
  const isOver = refused.length / requests > gates.maxInconclusive;
  return isOver ? failed(`${rate}, above ${limit}`) : passed(`${rate}, within ${limit}`);
}
