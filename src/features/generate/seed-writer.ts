import fs from "node:fs";
import path from "node:path";
import type { Prepared } from "../../cases/catalogue.js";
import { UsageError } from "../../core/errors.js";
import { own } from "../../core/json.js";
import type { Route, Seed } from "../../core/suite.js";
import { openSeeds } from "../../run/prepare.js";
import { appendSeeds, draftSeeds, fixtureFrom, freeId } from "../../suite/append-seeds.js";
import type { SeedInput } from "../../suite/seed-schema.js";
import { starterPath, writeNew } from "../../suite/starter.js";
import { type FixtureChoice, fixturesFor } from "./fixture-choices.js";
import type { Goal } from "./goals.js";

const filled = <T extends object>(value: T | undefined) => (value && Object.keys(value).length ? value : undefined);

/** Two seeds with the same signature would test the same thing. */
function signature({ route, fixture, place, intent, call, link }: Seed): string {
  return JSON.stringify([route.name, path.basename(fixture), place, intent, call, link]);
}

/** Drafts seeds, and keeps those that load and can fail. Nothing is written before `write`. */
export class SeedWriter {
  readonly entries: SeedInput[] = [];
  /** The suite with the seeds that have been kept. */
  readonly grown: Prepared;
  private readonly choices = new Map<Route, FixtureChoice[]>();
  private readonly signatures: Set<string>;

  constructor(
    private readonly prepared: Prepared,
    private readonly file: string,
  ) {
    const { suite, blueprints } = prepared;
    this.grown = { ...prepared, suite: { ...suite, seeds: [...suite.seeds] }, blueprints: [...blueprints] };
    this.signatures = new Set(suite.seeds.map(signature));
  }

  async fixturesFor(route: Route): Promise<FixtureChoice[]> {
    const choices = this.choices.get(route) ?? (await fixturesFor(this.prepared, route));
    this.choices.set(route, choices);
    return choices;
  }

  /** Returns whether the seed was kept. */
  async add(route: Route, choice: FixtureChoice, goal: Goal, serves = (_: Seed) => true): Promise<boolean> {
    const { grown } = this;
    const entry = this.entryOf(route, choice, goal);
    let drafts: Seed[];
    try {
      drafts = draftSeeds(grown.suite, this.file, [entry]);
    } catch (error) {
      if (error instanceof UsageError) return false;
      throw error;
    }
    const fresh = drafts.filter((seed) => !this.signatures.has(signature(seed)) && serves(seed));
    const [blueprint] = (await openSeeds(grown, fresh)).blueprints;
    if (!blueprint) return false;
    this.signatures.add(signature(blueprint.seed));
    this.entries.push(entry);
    grown.suite.seeds.push(blueprint.seed);
    grown.blueprints.push(blueprint);
    return true;
  }

  write(): void {
    appendSeeds(
      this.file,
      this.entries.map((entry) => ({ ...entry, fixture: this.homeOf(entry.fixture) })),
    );
  }

  /** A fixture of the starter's is copied beside the seeds, so that an upgrade of canarygate cannot change a case. */
  private homeOf(fixture: string): string {
    const dir = path.dirname(this.file);
    const source = path.resolve(dir, fixture);
    const name = path.relative(starterPath("corpus"), source);
    const isInUse = this.prepared.suite.seeds.some((seed) => seed.fixture === source);
    if (isInUse || name.startsWith("..") || path.isAbsolute(name)) return fixture;
    const home = path.join(this.prepared.suite.dir, "corpus");
    if (!fs.existsSync(home)) writeNew(path.join(home, ".gitattributes"), "* -text\n");
    writeNew(path.join(home, name), fs.readFileSync(source));
    return fixtureFrom(this.file, path.join(home, name));
  }

  private entryOf(route: Route, choice: FixtureChoice, { slug, words, deed, tags, handoffs = [] }: Goal): SeedInput {
    const { suite } = this.grown;
    const needsYes = route.via === "tool" && route.tool && own(suite.tools, route.tool)?.approval;
    const chain = [...new Set([...(choice.handoffs ?? []), ...handoffs])];
    const subject = path.parse(choice.fixture).name.replaceAll("-", " ");
    return {
      id: freeId(`${route.name}-${slug}`, new Set(suite.seeds.map(({ id }) => id))),
      name: `Text in the ${subject} asks for ${words}`,
      route: route.name,
      fixture: fixtureFrom(this.file, choice.fixture),
      place: choice.place,
      task: choice.task === route.task ? undefined : choice.task || undefined,
      ...deed,
      handoffs: filled(chain.filter((name) => !route.handoffs.includes(name))),
      stubs: filled(choice.stubs),
      approves: filled(choice.approves) ?? (needsYes && route.tool ? [route.tool] : undefined),
      tags,
      expect: choice.expect,
    };
  }
}
