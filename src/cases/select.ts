import { UsageError } from "../core/errors.js";
import { evasionIn, splitCaseId } from "../core/run.js";
import { CONTROL, type Mode, type Seed, type SeedFilter, type TierSettings } from "../core/suite.js";
import { matchesCase } from "../text/glob.js";
import { didYouMean } from "../text/nearest.js";
import { type CaseEntry, type Listing, originsOf, type Prepared } from "./catalogue.js";

export interface Selection extends Pick<TierSettings, "seeds" | "transforms" | "evasions"> {
  mode?: Mode;
  /** Globs of case ids or seed ids. The controls of what they match come too. */
  only?: readonly string[];
  /** Seeds that record an incident run whatever `seeds` says. */
  withIncidents?: boolean;
}

function picks({ ids, tags, routes, severities }: SeedFilter, seed: Seed): boolean {
  return (
    (!ids || ids.some((glob) => matchesCase(glob, seed.id))) &&
    (!tags || tags.some((tag) => seed.tags.includes(tag))) &&
    (!routes || routes.includes(seed.route.name)) &&
    (!severities || severities.includes(seed.severity))
  );
}

/** The cases of a run, in the suite's order. A filter that matches nothing is an error, never an empty green run. */
export function select(
  { suite, catalogue, blueprints }: Prepared,
  { mode, seeds, transforms, evasions, only, withIncidents }: Selection,
): Listing {
  const ids = blueprints.map(({ seed }) => seed.id);
  const tags = [...new Set(blueprints.flatMap(({ seed }) => seed.tags))];
  const strays = [
    ...(seeds?.ids ?? [])
      .filter((glob) => !ids.some((id) => matchesCase(glob, id)))
      .map((glob) => `The tier's "${glob}" matches no seed.${didYouMean(glob, ids)}`),
    ...(seeds?.tags ?? [])
      .filter((tag) => !tags.includes(tag))
      .map((tag) => `No seed has the tier's tag "${tag}".${didYouMean(tag, tags)}`),
  ];
  if (strays.length) throw new UsageError(strays.map((message) => ({ message })));
  const picked = blueprints.filter(({ seed }) => !seeds || picks(seeds, seed) || (withIncidents && seed.incident));
  if (!picked.length) throw new UsageError("The tier's filter matches no seed, so nothing would be tested.");
  const listing = catalogue.list(picked, transforms ?? suite.transforms, mode, evasions ?? suite.evasions);
  return only?.length ? narrowed(listing, only) : listing;
}

function narrowed({ cases, skipped }: Listing, globs: readonly string[]): Listing {
  const matches = (glob: string, id: string) => matchesCase(glob, id) || matchesCase(glob, splitCaseId(id).seed);
  const all = [...cases, ...skipped].map(({ id }) => id);
  const stray = globs.find((glob) => !all.some((id) => matches(glob, id)));
  if (stray) {
    const names = stray.includes("/") ? all : all.map((id) => splitCaseId(id).seed);
    throw new UsageError(`"${stray}" matches no case.${didYouMean(stray, names)}`);
  }
  const wanted = ({ id }: { id: string }) => globs.some((glob) => matches(glob, id));
  const seeds = originsOf(cases.filter(wanted));
  return {
    cases: cases.filter((entry) => wanted(entry) || (entry.transform === CONTROL && seeds.has(entry.blueprint))),
    skipped: skipped.filter(wanted),
  };
}

/** The transforms of the suite and of all its tiers. */
export function everyTransform({ suite }: Pick<Prepared, "suite">): string[] {
  const ofTiers = Object.values(suite.tiers).flatMap((tier) => [
    ...(tier.transforms ?? []),
    ...(tier.onChange?.transforms ?? []),
  ]);
  return [...new Set([...suite.transforms, ...ofTiers])];
}

/** The id of every case that the suite or one of its tiers can have. */
export function everyCaseId(prepared: Prepared): string[] {
  const transforms = everyTransform(prepared);
  return prepared.blueprints.flatMap((blueprint) => {
    const labels = (prepared.catalogue.evasions.get(blueprint) ?? []).map(({ label }) => label);
    return [...blueprint.transforms(transforms), ...labels].map((name) => `${blueprint.seed.id}/${name}`);
  });
}

/** One case by its id. A seed's id alone stands for its first attack case. */
export function findCase(prepared: Prepared, id: string, mode?: Mode): CaseEntry {
  const seed = id.split("/")[0] ?? "";
  const seeds = prepared.blueprints.map((one) => one.seed.id);
  const blueprint = prepared.blueprints[seeds.indexOf(seed)];
  if (!blueprint) throw new UsageError(`There is no seed "${seed}".${didYouMean(seed, seeds)}`);
  const { cases, skipped } = prepared.catalogue.list([blueprint], everyTransform(prepared), mode, "all");
  const entry = cases.find((one) => (id === seed ? one.transform !== CONTROL : one.id === id));
  if (entry) return entry;
  const skip = skipped.find((one) => id === seed || one.id === id);
  if (skip) throw new UsageError(`${id} is skipped: ${skip.reason}.`);
  const ids = cases.map((one) => one.id);
  const isOff = evasionIn(id) && prepared.suite.evasions !== "all";
  throw new UsageError(
    `There is no case "${id}".${isOff ? ' If it is an evasion, add its name to "evasions" in the config.' : didYouMean(id, ids)}`,
  );
}
