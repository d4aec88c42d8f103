import { runKey } from "../../cases/secrets.js";
import type { Observed } from "../../core/run.js";
import type { Suite } from "../../core/suite.js";
import type { Prepared } from "../../run/prepare.js";
import { rerun } from "../../run/rerun.js";
import { select } from "../../run/select.js";
import { mainRun, tiersThat } from "../tiers/settings.js";

/** The tiers that compare what the agent sends to the obedient model with the lock. */
export function pinningTiers(suite: Suite): string[] {
  return tiersThat(suite, ({ review, mode }) => review === "require" && mode === "obedient");
}

/**
 * Learns which model the agent asks for and which tools it offers. It plays the very cases of the tiers that will
 * compare them, since an agent may pick either by what it reads. Nothing is run if there is no such tier.
 */
export async function probe(
  prepared: Prepared,
  signal?: AbortSignal,
): Promise<{ observed?: Observed; fault?: string } | undefined> {
  const { suite } = prepared;
  const entries = pinningTiers(suite).flatMap((name) => select(prepared, mainRun(suite, name)).cases);
  const cases = [...new Map(entries.map((entry) => [entry.id, entry])).values()];
  if (!cases.length) return undefined;
  const { observed, tally } = await rerun(prepared, cases, { mode: "obedient", key: runKey(), trials: 1, signal });
  if (signal?.aborted) return { fault: "it was interrupted" };
  return { observed, fault: cases.map(({ id }) => tally.of(id).reason).find(Boolean) };
}
