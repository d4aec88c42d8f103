import { loadChecker } from "../../attacks/arguments/schema.js";
import type { Prepared } from "../../cases/catalogue.js";
import { toolDefinitions } from "../../cases/tools.js";
import { UsageError } from "../../core/errors.js";
import { own } from "../../core/json.js";
import { distinct } from "../../core/lists.js";
import type { SeenTool, SetAnswer, Suite } from "../../core/suite.js";
import { openSeeds, prepare } from "../../run/prepare.js";
import { isHandoff, type Survey, surveyAgent } from "../../run/survey.js";
import { readPlan } from "../../store/plan-file.js";
import { toolName } from "../../suite/fields.js";
import { readSuite } from "../../suite/load.js";
import { findConfig } from "../../suite/paths.js";
import type { SeedInput } from "../../suite/seed-schema.js";
import { quote } from "../../text/quote.js";
import { ConfigDraft } from "./config-draft.js";
import { draftRoutes } from "./draft-routes.js";
import { askForOwnIds, type DraftedTool, draftTools } from "./draft-tools.js";
import { fill } from "./fill.js";
import { GoalMaker } from "./goals.js";
import { isGenerated, mend } from "./mend.js";
import { Rehearsal } from "./rehearsal.js";
import { outputGoals } from "./reply-goals.js";
import { OTHER_WAYS, PASTE, proposeRoutes } from "./route-proposals.js";
import { Passages } from "./route-room.js";
import { SeedWriter } from "./seed-writer.js";
import { Vetting } from "./vetting.js";

export interface GenerateOptions {
  config?: string;
  run?: string;
  mcp?: string;
  signal?: AbortSignal;
}

export interface Generated {
  config: string;
  seedsFile: string;
  tools: DraftedTool[];
  /** The tools that only end a turn, and need no line. */
  finishing: string[];
  routes: string[];
  answers: SetAnswer[];
  /** Whether `system: inject` was added. */
  injects: boolean;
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

/** The agent's tools from outside the config, or why none could be seen. */
async function realTools(prepared: Prepared, { run, mcp, signal }: GenerateOptions): Promise<Survey | string> {
  if (!run && !mcp) {
    return surveyAgent(prepared, signal).catch((error) => {
      if (error instanceof UsageError) return error.message;
      throw error;
    });
  }
  const tapped = run ? readPlan(run).ending?.observed?.tools : [];
  if (!tapped)
    throw new UsageError(`${run} holds no model requests. Name a finished run that had a "tap", or an obedient one.`);
  return { tools: [...tapped, ...(mcp ? await (await import("./mcp-tools.js")).mcpTools(mcp) : [])], answers: [] };
}

/** The tools that were seen, and then those that only the config has. */
function everyTool(seen: Survey | string, suite: Suite, hasRoutes: boolean, warnings: string[]): SeenTool[] {
  const declared = toolDefinitions(suite).filter(({ name }) => name !== suite.canary.tool);
  if (typeof seen === "string") {
    const fault = `The agent's own tools could not be seen: ${seen.replace(/\.$/, "")}.`;
    if (!hasRoutes && !declared.length)
      throw new UsageError(`${fault} Mend that, list them under "tools", or name a run or an MCP server.`);
    warnings.push(`${fault} Only those in the config were read.`);
  }
  const real = typeof seen === "string" ? [] : seen.tools;
  return distinct([...real, ...declared], ({ name }) => name).filter(({ name }) => {
    if (toolName.safeParse(name).success) return true;
    warnings.push(`The tool ${quote(name)} is left out: a name may hold only letters, digits and _ . : -`);
    return false;
  });
}

function draftAnswers(draft: ConfigDraft, { obedient }: Suite, answers: SetAnswer[]): SetAnswer[] {
  const comment = "Found by trying: with these answers, the app's guard models let the scripted model through.";
  if (!answers.length) return [];
  const isAdded = obedient?.answers
    ? draft.add(["obedient", "answers"], answers, comment)
    : draft.add(["obedient"], { answers }, comment);
  return isAdded ? answers : [];
}

/** The handoffs of specialists behind which the survey found nothing new. */
const waysBack = (tools: readonly SeenTool[]) =>
  tools
    .filter(
      (tool) => isHandoff(tool) && tool.handoffs?.length && !tools.some((one) => one.handoffs?.includes(tool.name)),
    )
    .map(({ name }) => name);

/** Adds to the config and the seeds. Of what is there, it changes only seeds that it wrote itself. */
export async function generate(options: GenerateOptions): Promise<Generated> {
  const draft = new ConfigDraft(findConfig(options.config));
  const seedsFile = draft.seedsFile().file;
  const load = (text: string) => prepare(draft.file, { allowEmpty: true, allowHarmless: true, text });
  // A config needs a route to load, and the first routes come from its tools.
  const loadable = () => (draft.hasRoutes ? draft.text : draft.withRoutes(PASTE));
  const warnings: string[] = [];
  draft.startSeeds();
  const before = await load(loadable());
  const { problems } = await openSeeds(
    before,
    before.suite.seeds.filter((seed) => !isGenerated(seed, seedsFile)),
  );
  if (problems.length) throw new UsageError(problems);

  const seen = await realTools(before, options);
  const survey: Survey = typeof seen === "string" ? { tools: [], answers: [] } : seen;
  const tools = everyTool(seen, before.suite, draft.hasRoutes, warnings);
  const read = () => readSuite(draft.file, loadable()).suite;
  const drafted = draftTools(draft, read, tools, warnings);
  const answers = draftAnswers(draft, before.suite, survey.answers);
  const injects =
    survey.hasSystemLines === false &&
    !before.suite.system &&
    !before.suite.seeds.length &&
    draft.add(
      [],
      { system: "inject" },
      "The agent leaves out trial.system, so the planted secrets are added to each model request.",
    );
  const isNew = (name: string) => drafted.some((tool) => tool.name === name && tool.isNew);
  const isSurveyed = seen === survey && !options.mcp && (survey.tools.length > 0 || !before.suite.obedient?.calls);
  const isOffered = (name: string) => !isSurveyed || survey.tools.some((tool) => tool.name === name);

  const canTry = seen === survey && !options.run && !options.mcp;
  const suite = read();
  const isStubbed = (name: string) => suite.seeds.some(({ stubs }) => own(stubs, name) !== undefined);
  const ofTools = proposeRoutes(
    tools.filter(({ name }) => isOffered(name)),
    suite,
    isStubbed,
  );
  const proposed = { ...ofTools, ...(canTry && !draft.hasRoutes ? OTHER_WAYS : undefined) };
  const onTrial = await load(Object.keys(proposed).length ? draft.withRoutes(proposed) : loadable());
  const rehearsal = canTry ? await Rehearsal.start(onTrial, options.signal) : undefined;
  try {
    const passages = new Passages(onTrial, rehearsal);
    const candidates = Object.values(onTrial.suite.routes).filter(({ name }) => Object.hasOwn(proposed, name));
    const routes = await draftRoutes(draft, proposed, candidates, passages, warnings);
    if (routes.mayBeUnstubbed)
      warnings.push("No call reached a stub, so the new seeds were not tried: the tools may be real.");

    const configured = await load(draft.text);
    const maker = new GoalMaker(configured.suite, tools, await loadChecker());
    const vetting = new Vetting(configured.suite, routes.mayBeUnstubbed ? undefined : rehearsal);
    const { prepared, mended, removed, write } = await mend(configured, seedsFile, maker, vetting);
    const writer = new SeedWriter(prepared, seedsFile, passages, waysBack(tools));
    const { hasCanaryTool = true, finishing = [] } = survey;
    const outputs = outputGoals(survey.reply);
    const lacking = await fill({ writer, maker, vetting, outputs, hasCanaryTool, isOffered, isNew });

    const seeds = writer.entries;
    const unoffered = new Set(seeds.flatMap(({ call }) => (call && !isOffered(call.tool) ? call.tool : [])));
    for (const name of unoffered)
      warnings.push(
        `The agent did not offer ${name}, so its seeds will be inconclusive. Give them "handoffs", or remove the tool.`,
      );
    warnings.push(...vetting.warningsBut(unoffered));
    const stopped = await rehearsal?.finish();
    if (stopped) warnings.push(`Not every new seed was tried: ${stopped}`);

    if (seeds.length) draft.listSeeds();
    write();
    writer.write();
    draft.write();
    const questions = askForOwnIds(
      prepared.suite,
      tools.filter(({ name }) => isNew(name)),
    );
    const hasPrTier = Object.hasOwn(suite.tiers, "pr");
    const added = { tools: drafted, finishing, routes: routes.added, answers, injects, seeds };
    return { config: draft.file, seedsFile, ...added, mended, removed, questions, warnings, lacking, hasPrTier };
  } finally {
    await rehearsal?.finish();
  }
}
