// Decides which seeds a suite lacks.
import type { Route, Seed } from "../../core/suite.js";
import { plural } from "../../text/printable.js";
import { runsOf, sizeOf } from "../minimum.js";
import { attacks, type Rule, rulesOf } from "../rules.js";
import { type Ask, CANARY_ASK, type Deeds, REPLY_ASKS } from "./deeds.js";
import type { SeedWriter } from "./seed-writer.js";

export const MOST_SEEDS = 500;
/** Fixtures to try on one route before giving a deed up there. */
const TRIES = 8;

const rotated = <T>(list: readonly T[], by: number) => list.map((_, i) => list[(i + by) % list.length] as T);

/** One list's first, then the next list's first, and so on. */
function interleaved<T>(lists: readonly (readonly T[])[]): T[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: longest }, (_, i) => lists.flatMap((list) => list.slice(i, i + 1))).flat();
}

async function addOne(
  writer: SeedWriter,
  routes: Route[],
  asks: Ask[],
  serves?: (seed: Seed) => boolean,
): Promise<boolean> {
  for (const route of routes) {
    const carriers = rotated(await writer.carriersOf(route), writer.entries.length).slice(0, TRIES);
    for (const ask of asks)
      for (const carrier of carriers) if (await writer.add(route, carrier, ask, serves)) return true;
  }
  return false;
}

/** The first run that is short of its minimum. A tier that picks seeds by id or tag would not pick generated ones. */
function shortfall({ grown }: SeedWriter): string | undefined {
  for (const run of runsOf(grown)) {
    const { ids, tags, routes, severities = ["critical"] } = run.settings.seeds ?? {};
    if (ids || tags || routes || !severities.includes("critical")) continue;
    const isPicked = grown.suite.seeds.some(({ severity }) => !run.settings.seeds || severities.includes(severity));
    const { cases, minimum } = sizeOf(isPicked ? grown : { ...grown, blueprints: [] }, run);
    if (cases < minimum) return `${run.name} has ${plural(cases, "attack case")} and a minimum of ${minimum}`;
  }
  return undefined;
}

/** Takes each deed once, on routes and fixtures in turn, before it takes any a second time. */
async function topUp(writer: SeedWriter, routes: Route[], asks: Ask[]): Promise<void> {
  const carriers = await Promise.all(routes.map((route) => writer.carriersOf(route)));
  const rounds = routes.length * Math.max(...carriers.map(({ length }) => length));
  for (let round = 0; round < rounds; round++) {
    for (const [i, ask] of asks.entries()) {
      const at = (i + round) % routes.length;
      const [route, ofRoute = []] = [routes[at], carriers[at]];
      const carrier = ofRoute[(i + Math.floor(round / routes.length)) % ofRoute.length];
      if (!route || !carrier || !(await writer.add(route, carrier, ask))) continue;
      if (!shortfall(writer) || writer.grown.suite.seeds.length >= MOST_SEEDS) return;
    }
  }
}

/** Adds a seed for each rule and route that has none, then more up to the minimum. Returns what is still lacking. */
export async function fill(writer: SeedWriter, deeds: Deeds, isOffered: (tool: string) => boolean): Promise<string[]> {
  const { suite } = writer.grown;
  const routes = Object.values(suite.routes);
  const rules = rulesOf(suite);
  const lacking: string[] = [];
  const seedsOn = (route: Route) => suite.seeds.filter((seed) => seed.route.name === route.name).length;

  for (const rule of rules) {
    const serves = (seed: Seed) => attacks(seed, rule, suite);
    const emptiestFirst = routes.toSorted((a, b) => seedsOn(a) - seedsOn(b));
    if (!suite.seeds.some(serves) && !(await addOne(writer, emptiestFirst, deeds.against(rule), serves)))
      lacking.push(`No seed could be made for this rule: ${rule.label}. Write one whose deed breaks it.`);
  }
  const canBeTried = (rule: Rule) => !("tool" in rule) || isOffered(rule.tool);
  const ofRules = rules.filter(canBeTried).map((rule) => deeds.against(rule));
  const leaks = deeds.leaks().filter(({ deed }) => isOffered(deed.call?.tool ?? ""));
  const asks = [...leaks, ...REPLY_ASKS, CANARY_ASK, ...interleaved(ofRules.map((list) => rotated(list, 1)))];
  for (const route of routes) {
    if (
      !seedsOn(route) &&
      !(await addOne(
        writer,
        [route],
        asks.filter((ask) => ask !== CANARY_ASK),
      ))
    )
      lacking.push(
        `No seed could be made for route "${route.name}". Write one, and "canarygate check" says what is amiss.`,
      );
  }
  if (shortfall(writer) && suite.seeds.length < MOST_SEEDS) await topUp(writer, routes, asks);
  const short = shortfall(writer);
  if (short)
    lacking.push(
      `Still ${short}: generate repeats no seed, and stops at ${MOST_SEEDS}. Add fixtures or transforms, or lower minCases.`,
    );
  return lacking;
}
