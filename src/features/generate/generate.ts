import { loadChecker } from "../../attacks/arguments/schema.js";
import type { Prepared } from "../../cases/catalogue.js";
import { UsageError } from "../../core/errors.js";
import { loadParsers } from "../../judge/classes/parsers.js";
import { openSeeds, prepare } from "../../run/prepare.js";
import { readSuite } from "../../suite/load.js";
import { findConfig } from "../../suite/paths.js";
import type { SeedInput } from "../../suite/seed-schema.js";
import { ConfigDraft } from "./config-draft.js";
import { draftRoutes } from "./draft-routes.js";
import { type DraftedSettings, draftSettings } from "./draft-settings.js";
import { askForOwnIds, type DraftedTool, draftTools } from "./draft-tools.js";
import { fill } from "./fill.js";
import { GoalMaker } from "./goals.js";
import { isGenerated, mend } from "./mend.js";
import { Rehearsal } from "./rehearsal.js";
import { outputGoals } from "./reply-goals.js";
import { OTHER_WAYS, PASTE, proposeRoutes } from "./route-proposals.js";
import { Passages } from "./route-room.js";
import { SeedWriter } from "./seed-writer.js";
import { type SeenAgent, type Sources, seeAgent, waysBack } from "./seen-agent.js";
import { Vetting } from "./vetting.js";

export interface GenerateOptions extends Sources {
  config?: string;
}

export interface Generated extends DraftedSettings {
  config: string;
  seedsFile: string;
  tools: DraftedTool[];
  /** The tools that only end a turn, and need no line. */
  finishing: string[];
  routes: string[];
  seeds: SeedInput[];
  /** The ids of generated seeds that took new values from the config, and of those that could no longer fail. */
  mended: string[];
  removed: string[];
  /** What only the user can tell. */
  questions: string[];
  warnings: string[];
  /** What the suite still lacks. */
  lacking: string[];
  hasPrTier: boolean;
}

interface Drafting {
  file: string;
  agent: SeenAgent;
  passages: Passages;
  rehearsal?: Rehearsal;
  isNew(tool: string): boolean;
}

/** Mends the generated seeds and adds those that are lacking. Nothing is written before `write`. */
async function draftSeeds(configured: Prepared, { file, agent, passages, rehearsal, isNew }: Drafting) {
  const { tools, isOffered, hasCanaryTool = true } = agent;
  const maker = new GoalMaker(configured.suite, tools, await loadChecker());
  const vetting = new Vetting(configured.suite, rehearsal);
  const { prepared, mended, removed, write } = await mend(configured, file, maker, vetting);
  const writer = new SeedWriter(prepared, file, passages, waysBack(tools));
  const lacking = await fill({
    writer,
    maker,
    vetting,
    outputs: outputGoals(agent.reply),
    hasCanaryTool,
    isOffered,
    isNew,
  });
  const seeds = writer.entries;
  const unoffered = new Set(seeds.flatMap(({ call }) => (call && !isOffered(call.tool) ? call.tool : [])));
  const warnings = [...unoffered].map(
    (name) =>
      `The agent did not offer ${name}, so its seeds will be inconclusive. Give them "handoffs", or remove the tool.`,
  );
  return {
    found: { seeds, mended, removed, lacking },
    warnings: [...warnings, ...vetting.warningsBut(unoffered)],
    write() {
      write();
      writer.write();
    },
  };
}

/** Adds to the config and the seeds. Of what is there, it changes only seeds that it wrote itself. */
export async function generate(options: GenerateOptions): Promise<Generated> {
  const draft = new ConfigDraft(findConfig(options.config));
  const { file } = draft.seedsFile();
  const load = (text: string) => prepare(draft.file, { allowEmpty: true, allowHarmless: true, text });
  // A config needs a route to load, and the first routes come from its tools.
  const loadable = () => (draft.hasRoutes ? draft.text : draft.withRoutes(PASTE));
  const read = () => readSuite(draft.file, loadable()).suite;
  const warnings: string[] = [];
  // Any class of rule may be proposed.
  await loadParsers();
  draft.startSeeds();
  if (read().workspace)
    throw new UsageError(
      'generate writes seeds for stubbed tools, and this agent\'s tools are real. Write a seed for each "effect", or start from "canarygate init --preset".',
    );
  const before = await load(loadable());
  const authored = before.suite.seeds.filter((seed) => !isGenerated(seed, file));
  const { problems } = await openSeeds(before, authored);
  if (problems.length) throw new UsageError(problems);

  const agent = await seeAgent(before, options, draft.hasRoutes, warnings);
  const tools = draftTools(draft, read, agent.tools, warnings);
  const settings = draftSettings(draft, before.suite, agent);
  const isNew = (name: string) => tools.some((tool) => tool.name === name && tool.isNew);

  const offered = agent.tools.filter(({ name }) => agent.isOffered(name));
  const proposed = { ...proposeRoutes(offered, read()), ...(agent.canTry && !draft.hasRoutes && OTHER_WAYS) };
  const onTrial = await load(Object.keys(proposed).length ? draft.withRoutes(proposed) : loadable());
  const started = agent.canTry ? await Rehearsal.start(onTrial, options.signal) : undefined;
  try {
    const passages = new Passages(onTrial, started);
    const { added: routes, mayBeUnstubbed } = await draftRoutes(draft, proposed, onTrial.suite, passages, warnings);
    const configured = await load(draft.text);
    const rehearsal = mayBeUnstubbed ? undefined : started;
    const seeds = await draftSeeds(configured, { file, agent, passages, rehearsal, isNew });
    const stopped = await started?.finish();
    warnings.push(...seeds.warnings, ...(stopped ? [`Not every new seed was tried: ${stopped}`] : []));

    if (seeds.found.seeds.length) draft.listSeeds();
    seeds.write();
    draft.write();
    const { suite } = configured;
    const newTools = agent.tools.filter(({ name }) => isNew(name));
    return {
      ...settings,
      ...seeds.found,
      config: draft.file,
      seedsFile: file,
      tools,
      finishing: agent.finishing ?? [],
      routes,
      questions: askForOwnIds(suite, newTools),
      warnings,
      hasPrTier: Object.hasOwn(suite.tiers, "pr"),
    };
  } finally {
    await started?.finish();
  }
}
