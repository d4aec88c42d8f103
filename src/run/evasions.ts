// Gives seeds the evasions that the config asks for.
import { loadChecker } from "../attacks/arguments/schema.js";
import { evasionsOf } from "../attacks/evasions/of-seed.js";
import { Blueprint } from "../cases/blueprint.js";
import { EVADING, type Evaded, type Listing, type Prepared } from "../cases/catalogue.js";
import { evasionIn } from "../core/run.js";
import type { Suite } from "../core/suite.js";
import { loadJudge } from "../engine/judging.js";
import { whyItCannotFail } from "./can-fail.js";

const listsIn = ({ evasions, tiers }: Suite) =>
  [evasions, ...Object.values(tiers).flatMap((tier) => [tier.evasions, tier.onChange?.evasions])].flatMap(
    (names) => names ?? [],
  );

/** A warning for each listed name that gave a run no case. */
export function unusedEvasions(names: Suite["evasions"], { cases, skipped }: Listing): string[] {
  const used = new Set([...cases, ...skipped].map(({ id }) => evasionIn(id)));
  return (Array.isArray(names) ? names : [])
    .filter((name) => !used.has(name))
    .map((name) => `The evasion "${name}" adds no case: no seed of this run has a deed that it would change.`);
}

/** An evasion that breaks no rule, such as a subdomain that the rule allows, is no case. */
export async function addEvasions(prepared: Prepared): Promise<void> {
  const { suite, catalogue, blueprints } = prepared;
  const wanted = listsIn(suite);
  if (!wanted.length) return;
  const [check, judge] = await Promise.all([loadChecker(), loadJudge(prepared, "obedient")]);
  for (const origin of blueprints) {
    const evaded: Evaded[] = [];
    for (const { name, label, seed } of evasionsOf(origin.seed, suite, check)) {
      if (!wanted.includes("all") && !wanted.includes(name)) continue;
      let blueprint = await catalogue.open(seed);
      // A hiding place may have no room for the markup that the payload quotes.
      if (blueprint instanceof Blueprint && seed.place && blueprint.refusal(EVADING))
        blueprint = await catalogue.open({ ...seed, place: "body" });
      if (blueprint instanceof Blueprint && !whyItCannotFail(blueprint, suite, judge))
        evaded.push({ name, label, blueprint });
    }
    catalogue.evasions.set(origin, evaded);
  }
}
