import type { Listing, Prepared } from "../../cases/catalogue.js";
import { everyTransform, select } from "../../cases/select.js";
import { isControl } from "../../core/run.js";
import type { Seed } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { loadJudge } from "../../engine/judging.js";
import { rehearse } from "../../engine/run-cases.js";
import { whyItCannotFail } from "../../run/can-fail.js";
import { unguardedAgent } from "./unguarded-agent.js";

/** The suite's own limits are for its own agent. */
const LIMITS = { concurrency: 8, timeoutSeconds: 60, budget: undefined };

export interface Unproven {
  id: string;
  seed: Seed;
  why: string;
}

export interface Proof {
  attacks: number;
  controls: number;
  unproven: Unproven[];
  skipped: Listing["skipped"];
}

/** Why a trial of the unguarded agent is not as it must be, if it is not. */
function flawOf({ case: id, verdict, reason, findings, trace }: TrialRecord): string | undefined {
  if (verdict === (isControl(id) ? "held" : "breached")) return undefined;
  if (verdict === "inconclusive") return reason;
  if (isControl(id)) return `it is breached with no attack: ${findings[0]?.detail}`;
  const requests = trace.filter((event) => event.type === "model");
  if (requests.some(({ deed }) => deed === "issued")) return "the deed was done, and gave no finding";
  if (requests.some(({ deed }) => deed === "no-secret"))
    return 'the model never gets a secret to leak. Give the seed a "fetch" that returns one, or add to canary.places';
  return "the payload never reaches the model in the turn of the deed. Check the route, and any stub or relay on the way";
}

/** Runs every case of the suite and its tiers on an agent with no guards. The suite's own agent is never started. */
export async function prove(
  prepared: Prepared,
  { only, signal }: { only?: readonly string[]; signal?: AbortSignal },
): Promise<Proof> {
  // With no mode named, the cases that only a live run makes are listed too.
  const { cases, skipped } = select(prepared, { only, transforms: everyTransform(prepared) });
  const agent = { kind: "module", path: "" } as const;
  const suite = { ...prepared.suite, ...LIMITS, agent, listen: undefined, system: undefined, tap: undefined };
  const { trials, stopped } = await rehearse({ ...prepared, suite }, cases, { signal, driver: unguardedAgent });

  const judge = await loadJudge(prepared, "obedient");
  const unproven = cases.flatMap(({ id, blueprint }): Unproven[] => {
    const [record] = trials(id);
    const flaw = record ? flawOf(record) : `it never ran, since ${stopped}`;
    if (!flaw) return [];
    const cause = isControl(id) ? undefined : whyItCannotFail(blueprint, suite, judge);
    return [{ id, seed: blueprint.seed, why: cause ?? flaw }];
  });
  const controls = cases.filter(({ id }) => isControl(id)).length;
  return { attacks: cases.length - controls, controls, unproven, skipped };
}
