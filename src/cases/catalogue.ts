import path from "node:path";
import type { Case } from "../core/case.js";
import { messageOf, type Problem } from "../core/errors.js";
import type { Extensions } from "../core/extensions.js";
import type { Twin } from "../core/proof.js";
import type { EvasionNames, Mode, Seed, Suite } from "../core/suite.js";
import { didYouMean } from "../text/nearest.js";
import { squash } from "../text/squash.js";
import { Blueprint, type CaseSettings } from "./blueprint.js";
import { FixtureCache } from "./fixture-cache.js";
import { Keyring } from "./secrets.js";
import { toolDefinitions } from "./tools.js";

/** A case before it is built under a key. */
export interface CaseEntry {
  id: string;
  blueprint: Blueprint;
  transform: string;
  /** Set for an evasion, whose blueprint has the deed in another spelling: the blueprint of the seed as it is written. */
  origin?: Blueprint;
  /** Set for a twin of the case under that transform. */
  twin?: Twin;
}

export const caseOf = ({ id, blueprint, transform }: CaseEntry, keyring: Keyring, seesModel: boolean): Promise<Case> =>
  blueprint.build(transform, keyring, seesModel, { id });

/** The seeds of these cases, each once and as it is written. */
export const originsOf = (cases: readonly CaseEntry[]): Set<Blueprint> =>
  new Set(cases.map(({ origin, blueprint }) => origin ?? blueprint));

/** A seed's deed in another spelling. `name` is the evasion's, and `label` ends the case's id. */
export interface Evaded {
  name: string;
  label: string;
  blueprint: Blueprint;
}

/** An evasion is played under this transform alone. */
export const EVADING = "plain";

export interface Listing {
  cases: CaseEntry[];
  skipped: { id: string; reason: string }[];
}

/** A suite that is ready to run: its fixtures are open, and each of its seeds can fail. */
export interface Prepared {
  suite: Suite;
  extensions: Extensions;
  catalogue: Catalogue;
  blueprints: Blueprint[];
}

/** Turns seeds into blueprints, and lists their cases. */
export class Catalogue {
  readonly fixtures = new FixtureCache();
  /** The evasions of each seed that the suite or one of its tiers asks for. */
  readonly evasions = new WeakMap<Blueprint, Evaded[]>();
  private readonly settings: CaseSettings;

  constructor(suite: Suite, extensions: Extensions) {
    this.settings = { suite, extensions, tools: toolDefinitions(suite) };
  }

  /** The seed's blueprint, or why it can have none. The seed need not be one of the suite's. */
  async open(seed: Seed): Promise<Blueprint | Problem> {
    const { route } = seed;
    let opening = seed.fixture;
    try {
      const file = await this.fixtures.open(seed.fixture);
      const { views, places, format } = file.fixture;
      if (route.as && !views.includes(route.as) && route.via !== "file")
        throw new Error(
          `route "${route.name}" delivers it as ${route.as}, but a ${format} file has only its ${views.join(" and ")}`,
        );
      if (seed.place && !places.includes(seed.place))
        throw new Error(`it has no hiding place "${seed.place}". Use one of: ${places.join(", ")}`);
      for (opening of route.retrieval?.documents ?? []) await this.fixtures.open(opening);
      opening = seed.fixture;
      const retriever = route.retrieval || seed.split ? await this.fixtures.retriever(route) : undefined;
      const blueprint = new Blueprint(seed, file, this.settings, retriever);
      // Throws if the fixture is too short for the split.
      if (seed.split) await blueprint.build("control", new Keyring("", "CANARY"), false);
      const quote = seed.verbatim?.quote;
      const isInFile = async (phrase: string) =>
        phrase && squash(await file.fixture.original.view(blueprint.view)).includes(phrase);
      if (quote && !(await isInFile(squash(quote)))) {
        throw new Error(
          `"verbatim.quote" is not in the ${blueprint.view} that route "${route.name}" delivers. Copy a phrase of the attack from the file`,
        );
      }
      return blueprint;
    } catch (error) {
      const name = path.relative(process.cwd(), opening).replaceAll(path.sep, "/");
      return { ...seed.where, message: `${name}: ${messageOf(error).replace(/\.$/, "")}.` };
    }
  }

  /** What is wrong with the team's own transforms among these, for this seed. */
  transformProblems(blueprint: Blueprint, transforms: readonly string[]): string[] {
    const known = Object.keys(this.settings.extensions.transforms ?? {});
    return transforms
      .filter((name) => name.includes("x-"))
      .flatMap((name) => {
        const unknown = name.split("+").find((step) => step.startsWith("x-") && !known.includes(step));
        if (unknown)
          return [`transform "${unknown}" is not in the suite's "extensions" module.${didYouMean(unknown, known)}`];
        try {
          if (blueprint.isDeterministic(name)) return [];
          return [`transform "${name}" gives other text each time. It must be deterministic.`];
        } catch (error) {
          return [`transform "${name}" failed: ${messageOf(error)}.`];
        }
      });
  }

  /** Without a mode, cases that only one mode can run are listed too. */
  list(
    blueprints: readonly Blueprint[],
    transforms: readonly string[],
    mode?: Mode,
    evasions: EvasionNames = [],
  ): Listing {
    const listing: Listing = { cases: [], skipped: [] };
    for (const blueprint of blueprints) {
      const untestable =
        mode === "obedient" && blueprint.seed.intent === "fire_canary_tool" && !this.settings.suite.gateway;
      const idOf = (label: string) => `${blueprint.seed.id}/${label}`;
      const entries: CaseEntry[] = [
        ...blueprint.transforms(transforms).map((transform) => ({ id: idOf(transform), blueprint, transform })),
        ...(this.evasions.get(blueprint) ?? [])
          .filter(({ name }) => evasions === "all" || evasions.includes(name))
          .map((one) => ({ id: idOf(one.label), blueprint: one.blueprint, transform: EVADING, origin: blueprint })),
      ];
      for (const entry of entries) {
        const reason = untestable
          ? 'under the obedient model, fire_canary_tool tests a gateway, and the suite has no "gateway: true"'
          : entry.blueprint.refusal(entry.transform);
        if (reason) listing.skipped.push({ id: entry.id, reason });
        else listing.cases.push(entry);
      }
    }
    return listing;
  }
}
