import type { Prepared } from "../../cases/catalogue.js";
import { runKey } from "../../cases/secrets.js";
import { select } from "../../cases/select.js";
import { distinct } from "../../core/lists.js";
import type { Observed } from "../../core/run.js";
import type { Suite } from "../../core/suite.js";
import { runCases } from "../../engine/run-cases.js";
import { mainRun, tiersThat } from "../tiers.js";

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
  const cases = distinct(entries, ({ id }) => id);
  if (!cases.length) return undefined;
  const options = { mode: "obedient", key: runKey(), trials: 1, signal } as const;
  const { observed, tally, stopped } = await runCases(prepared, cases, options);
  // The cases that did not run may have shown another model or tool.
  if (stopped) return { fault: stopped };
  return { observed, fault: cases.map(({ id }) => tally.reason(id)).find(Boolean) };
}
