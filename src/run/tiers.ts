import type { Selection } from "../cases/select.js";
import { UsageError } from "../core/errors.js";
import { own } from "../core/json.js";
import type { Mode, Suite, Tier, TierSettings } from "../core/suite.js";
import { shownPath } from "../suite/paths.js";
import { didYouMean } from "../text/nearest.js";

/** The gate, the folder and the end of the name of a tier's second run. */
export const ON_CHANGE = "on-change";

/** One run of a tier. */
export type TierRun = TierSettings & Selection & { tier: string; mode: Mode };

export function findTier({ tiers, file }: Suite, name: string): Tier {
  const tier = own(tiers, name);
  if (tier) return tier;
  const mend = didYouMean(name, Object.keys(tiers)) || ' Add it under "tiers".';
  throw new UsageError({ file: shownPath(file), message: `there is no tier "${name}".${mend}` });
}

function tierRun(
  suite: Suite,
  tier: string,
  { mode = "live", seeds, transforms, evasions, trials, gates }: TierSettings,
): TierRun {
  // A tier in which no case reached a verdict never passes.
  const minCases = Math.max(1, gates?.minCases ?? suite.gates.minCases);
  return { tier, mode, seeds, transforms, evasions, trials, gates: { ...gates, minCases } };
}

export function mainRun(suite: Suite, name: string): TierRun {
  return tierRun(suite, name, findTier(suite, name));
}

/** A changed prompt is the likeliest way to reopen an incident, so no filter leaves those seeds out of this run. */
export function onChangeRun(suite: Suite, name: string): TierRun | undefined {
  const { onChange } = findTier(suite, name);
  return onChange && { ...tierRun(suite, `${name}/${ON_CHANGE}`, onChange), withIncidents: true };
}

export function everyRun(suite: Suite): TierRun[] {
  return Object.keys(suite.tiers).flatMap((name) => [mainRun(suite, name), onChangeRun(suite, name) ?? []].flat());
}

export function tiersThat({ tiers }: Suite, test: (tier: Tier) => unknown): string[] {
  return Object.entries(tiers).flatMap(([name, tier]) => (test(tier) ? [name] : []));
}

/** The keyless set-up: a tier plays the scripted model, and no tier asks for a live run when something changes. */
export function isKeyless(suite: Suite): boolean {
  const has = (test: (tier: Tier) => unknown) => tiersThat(suite, test).length > 0;
  return has(({ mode }) => mode === "obedient") && !has(({ review, onChange }) => review || onChange);
}

/** What to do about a changed model or toolset. */
export function howToReview(suite: Suite): string {
  const [name] = tiersThat(suite, ({ review }) => review === "qualify");
  return name
    ? `Run "canarygate run --tier ${name}", then "canarygate review".`
    : 'Add a tier with "review: qualify", run it, then run "canarygate review".';
}
