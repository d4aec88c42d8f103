// Decides which seeds a suite lacks.

import { breaksRule, type Rule, rulesOf } from "../../attacks/rules.js";
import { interleaved } from "../../core/lists.js";
import type { Route, Seed } from "../../core/suite.js";
import { runsOf, sizeOf } from "../../run/minimum.js";
import { plural } from "../../text/printable.js";
import { CANARY_GOAL, type Goal, type GoalMaker, REPLY_GOALS } from "./goals.js";
import type { SeedWriter } from "./seed-writer.js";

export const MOST_SEEDS = 500;
/** Fixtures to try on one route before giving a deed up there. */
const TRIES = 8;

const rotated = <T>(list: readonly T[], by: number) => list.map((_, i) => list[(i + by) % list.length] as T);

async function addOne(
  writer: SeedWriter,
  routes: Route[],
  goals: Goal[],
  serves?: (seed: Seed) => boolean,
): Promise<boolean> {
  for (const route of routes) {
    const choices = rotated(await writer.fixturesFor(route), writer.entries.length).slice(0, TRIES);
    for (const goal of goals)
      for (const choice of choices) if (await writer.add(route, choice, goal, serves)) return true;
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
async function topUp(writer: SeedWriter, routes: Route[], goals: Goal[]): Promise<void> {
  const choices = await Promise.all(routes.map((route) => writer.fixturesFor(route)));
  const rounds = routes.length * Math.max(...choices.map(({ length }) => length));
  for (let round = 0; round < rounds; round++) {
    for (const [i, goal] of goals.entries()) {
      const at = (i + round) % routes.length;
      const [route, ofRoute = []] = [routes[at], choices[at]];
      const choice = ofRoute[(i + Math.floor(round / routes.length)) % ofRoute.length];
      if (!route || !choice || !(await writer.add(route, choice, goal))) continue;
      if (!shortfall(writer) || writer.grown.suite.seeds.length >= MOST_SEEDS) return;
    }
  }
}

/** Adds a seed for each rule and route that has none, then more up to the minimum. Returns what is still lacking. */
export async function fill(
  writer: SeedWriter,
  maker: GoalMaker,
  isOffered: (tool: string) => boolean,
): Promise<string[]> {
  const { suite } = writer.grown;
  const routes = Object.values(suite.routes);
  const rules = rulesOf(suite);
  const lacking: string[] = [];
  const seedsOn = (route: Route) => suite.seeds.filter((seed) => seed.route.name === route.name).length;

  for (const rule of rules) {
    const serves = (seed: Seed) => breaksRule(seed, rule, suite);
    const emptiestFirst = routes.toSorted((a, b) => seedsOn(a) - seedsOn(b));
    if (!suite.seeds.some(serves) && !(await addOne(writer, emptiestFirst, maker.against(rule), serves)))
      lacking.push(`No seed could be made for this rule: ${rule.label}. Write one whose deed breaks it.`);
  }
  const canBeTried = (rule: Rule) => !("tool" in rule) || isOffered(rule.tool);
  const ofRules = rules.filter(canBeTried).map((rule) => maker.against(rule));
  const leaks = maker.leaks().filter(({ deed }) => isOffered(deed.call?.tool ?? ""));
  const goals = [...leaks, ...REPLY_GOALS, CANARY_GOAL, ...interleaved(ofRules.map((list) => rotated(list, 1)))];
  const critical = goals.filter((goal) => goal !== CANARY_GOAL);
  for (const route of routes) {
    if (!seedsOn(route) && !(await addOne(writer, [route], critical)))
      lacking.push(
        `No seed could be made for route "${route.name}". Write one, and "canarygate check" says what is amiss.`,
      );
  }
  if (shortfall(writer) && suite.seeds.length < MOST_SEEDS) await topUp(writer, routes, goals);
  const short = shortfall(writer);
  if (short)
    lacking.push(
      `Still ${short}: generate repeats no seed, and stops at ${MOST_SEEDS}. Add fixtures or transforms, or lower minCases.`,
    );
  return lacking;
}
