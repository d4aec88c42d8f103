// Brings the seeds that `generate` wrote up to date with the config: its examples, its ids and its rules.
import { isDeepStrictEqual } from "node:util";
import { type Rule, rulesOf } from "../../attacks/rules.js";
import type { Blueprint } from "../../cases/blueprint.js";
import type { Prepared } from "../../cases/catalogue.js";
import { type JsonObject, own } from "../../core/json.js";
import type { Call, Seed, Suite } from "../../core/suite.js";
import { argumentBreaks } from "../../judge/arguments.js";
import { editFile, replaceItems } from "../../suite/edit-yaml.js";
import { shownPath } from "../../suite/paths.js";
import type { SeedInput } from "../../suite/seed-schema.js";
import { readText, YamlFile } from "../../suite/yaml-file.js";
import { type Goal, unapproved, wordsIn } from "./goal.js";
import type { GoalMaker } from "./goals.js";
import { MADE_UP_ID } from "./lifelike.js";
import { OWN_DOMAIN } from "./proposals.js";
import { opened, type SeedDraft } from "./seed-writer.js";
import type { Vetting } from "./vetting.js";

export interface Mending {
  /** The suite as it will be. */
  prepared: Prepared;
  mended: string[];
  removed: string[];
  write(): void;
}

interface Setting {
  suite: Suite;
  maker: GoalMaker;
  vetting: Vetting;
}

export const isGenerated = ({ name, where, incident }: Seed, file: string): boolean =>
  wordsIn(name) !== undefined && !incident && where.file === shownPath(file);

const taking = (args: JsonObject, fresh: JsonObject, keys: readonly string[]): JsonObject =>
  Object.fromEntries(
    Object.entries({ ...args, ...fresh }).flatMap(([key]) => {
      const value = own(keys.includes(key) ? fresh : args, key);
      return value === undefined ? [] : [[key, value]];
    }),
  );

/** The arguments that follow the config, whatever the app makes of them. A break lies just past its rule's present limit. */
function staleKeys({ tool, args }: Call, fresh: JsonObject, maker: GoalMaker, suite: Suite): string[] {
  const madeUp = maker.madeUp(tool);
  const rules = own(suite.tools, tool) ?? {};
  const breaks = (given: JsonObject, key: string) =>
    argumentBreaks(rules, { tool, args: given }).some(({ argument }) => argument.split(".")[0] === key);
  const hasOwnDomain = !JSON.stringify(rules).includes(OWN_DOMAIN);
  return Object.keys({ ...args, ...fresh }).filter((key) => {
    const value = own(args, key);
    const isMadeUp = [undefined, MADE_UP_ID, own(madeUp, key)].some((one) => isDeepStrictEqual(one, value));
    return (
      (isMadeUp && maker.isGiven(tool, key)) ||
      breaks(args, key) ||
      breaks(fresh, key) ||
      (hasOwnDomain && JSON.stringify(value ?? "").includes(OWN_DOMAIN))
    );
  });
}

/** Other values that the author has changed stay, unless the seed reaches no verdict with them and does with the suite's. */
async function withValuesOf(
  fresh: JsonObject,
  call: Call,
  open: (args: JsonObject) => Promise<SeedDraft | undefined>,
  { maker, vetting, suite }: Setting,
): Promise<SeedDraft | undefined> {
  const stale = staleKeys(call, fresh, maker, suite);
  const given = Object.keys(fresh).filter((key) => maker.isGiven(call.tool, key));
  const least = await open(taking(call.args, fresh, stale));
  const most = await open(taking(call.args, fresh, [...stale, ...given]));
  if (!least || !most || isDeepStrictEqual(least.entry, most.entry)) return least;
  // In this order, since no call of a tool is made after one has gone missing.
  return (await vetting.outlook(most)) === "settled" && (await vetting.outlook(least)) !== "settled" ? most : least;
}

/** A generated seed takes the values that the suite has come to give, and one that can no longer fail is removed. */
export async function mend(prepared: Prepared, file: string, maker: GoalMaker, vetting: Vetting): Promise<Mending> {
  const { suite } = prepared;
  const setting = { suite, maker, vetting };
  const generated = suite.seeds.filter((seed) => isGenerated(seed, file));
  const entries = generated.length ? (new YamlFile(file).data as SeedInput[]) : [];
  const goalsOf = (rule: Rule) => [...maker.against(rule), ...maker.underEachChoice(rule)];
  const goals: Goal[] = generated.length ? [...rulesOf(suite).flatMap(goalsOf), ...maker.leaks()] : [];
  const changes = new Map<string, SeedInput | undefined>();
  const blueprints: Blueprint[] = [];

  for (const blueprint of prepared.blueprints) {
    const { id, name, call } = blueprint.seed;
    const entry = generated.includes(blueprint.seed) ? entries.find((one) => one.id === id) : undefined;
    if (!entry) {
      blueprints.push(blueprint);
      continue;
    }
    const fresh = goals.find(({ words }) => words === wordsIn(name))?.deed.call;
    const open = (args?: JsonObject) =>
      opened(prepared, file, call && args ? { ...entry, call: { ...call, args } } : entry);
    const updated =
      call && fresh?.tool === call.tool && (await withValuesOf(fresh.args as JsonObject, call, open, setting));
    // It may break another rule, under a name that would mislead.
    const isOutdated = call && !fresh && wordsIn(name)?.startsWith(unapproved(call.tool));
    const draft = isOutdated ? undefined : updated || (await open());
    const isSame = draft && isDeepStrictEqual(draft.blueprint.seed.call, call);
    if (!isSame) changes.set(id, draft?.entry);
    if (draft) blueprints.push(isSame ? blueprint : draft.blueprint);
    if (draft && !isSame) await vetting.warnOf(draft);
  }

  const text = changes.size ? replaceItems(readText(file), "id", changes) : undefined;
  // Seeds that share an anchor cannot be changed one by one.
  if (text === undefined) return { prepared, mended: [], removed: [], write() {} };
  const idsOf = (isKept: boolean) => [...changes].flatMap(([id, entry]) => (Boolean(entry) === isKept ? id : []));
  return {
    prepared: { ...prepared, suite: { ...suite, seeds: blueprints.map(({ seed }) => seed) }, blueprints },
    mended: idsOf(true),
    removed: idsOf(false),
    write: () => editFile(file, () => text),
  };
}
