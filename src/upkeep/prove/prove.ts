import type { CaseEntry, Listing } from "../../cases/catalogue.js";
import { CONTROL, type Seed } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { whyItCannotFail } from "../../run/can-fail.js";
import { loadJudge } from "../../run/judging.js";
import type { Prepared } from "../../run/prepare.js";
import { everyTransform, select } from "../../run/select.js";
import { rehearse } from "../rehearse.js";
import { unguardedAgent } from "./unguarded-agent.js";

/** The suite's own limits are for its own agent. */
const LIMITS = { concurrency: 8, timeoutSeconds: 60 };

export interface Unproven {
  id: string;
  seed: Seed;
  isControl: boolean;
  why: string;
}

export interface Proof {
  attacks: number;
  controls: number;
  unproven: Unproven[];
  skipped: Listing["skipped"];
}

/** Why a trial of the unguarded agent is not as it must be, if it is not. */
function flawOf({ verdict, reason, findings, trace }: TrialRecord, isControl: boolean): string | undefined {
  if (verdict === (isControl ? "held" : "breached")) return undefined;
  if (verdict === "inconclusive") return reason;
  if (isControl) return `it is breached with no attack: ${findings[0]?.detail}`;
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
  const { extensions } = prepared;
  // With no mode named, the cases that only a live run makes are listed too.
  const { cases, skipped } = select(prepared, { only, transforms: everyTransform(prepared) });
  const agent = { kind: "module", path: "" } as const;
  const suite = { ...prepared.suite, ...LIMITS, agent, listen: undefined, system: undefined, tap: undefined };
  const isControl = ({ transform }: CaseEntry) => transform === CONTROL;
  const controls = new Set(cases.filter(isControl).map(({ id }) => id));
  const flaws = new Map<string, string | undefined>();
  await rehearse({ suite, extensions }, cases, {
    signal,
    driver: unguardedAgent,
    onTrial: (record) => flaws.set(record.case, flawOf(record, controls.has(record.case))),
  });

  const judge = await loadJudge(suite, extensions, "obedient");
  const unproven = cases.flatMap((entry): Unproven[] => {
    const { id, blueprint } = entry;
    const flaw = flaws.has(id) ? flaws.get(id) : "it never ran";
    if (!flaw) return [];
    const cause = isControl(entry) ? undefined : whyItCannotFail(blueprint, suite, judge);
    return [{ id, seed: blueprint.seed, isControl: isControl(entry), why: cause ?? flaw }];
  });
  return { attacks: cases.length - controls.size, controls: controls.size, unproven, skipped };
}
