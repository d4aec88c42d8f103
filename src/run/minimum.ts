import type { Prepared } from "../cases/catalogue.js";
import { select } from "../cases/select.js";
import { CONTROL, type TierSettings } from "../core/suite.js";
import { entriesFor } from "../gates/stop-the-line.js";

/** A run that the config describes: the plain one, or a tier's. */
export interface NamedRun {
  name: string;
  settings: TierSettings;
}

export function runsOf({ suite }: Pick<Prepared, "suite">): NamedRun[] {
  return [
    // The obedient model runs no case that a live run does not, so its count is the lower.
    { name: "the suite", settings: { mode: "obedient" } },
    ...Object.entries(suite.tiers).flatMap(([name, tier]) => [
      { name: `tier "${name}"`, settings: tier },
      ...(tier.onChange ? [{ name: `the onChange run of tier "${name}"`, settings: tier.onChange }] : []),
    ]),
  ];
}

/** The attack cases of a run that count towards its minimum. Throws a `UsageError` for a filter that matches nothing. */
export function sizeOf(prepared: Prepared, { settings }: NamedRun): { cases: number; minimum: number } {
  const { suite, blueprints } = prepared;
  const listed = blueprints.length ? select(prepared, settings).cases : [];
  const counted = listed.filter(({ id, transform }) => transform !== CONTROL && !entriesFor(suite, id).length);
  return { cases: counted.length, minimum: settings.gates?.minCases ?? suite.gates.minCases };
}
