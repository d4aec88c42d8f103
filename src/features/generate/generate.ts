import { loadChecker } from "../../attacks/arguments/schema.js";
import type { Prepared } from "../../cases/catalogue.js";
import { toolDefinitions } from "../../cases/tools.js";
import { UsageError } from "../../core/errors.js";
import { own } from "../../core/json.js";
import { distinct } from "../../core/lists.js";
import type { SeenTool, SetAnswer, Suite } from "../../core/suite.js";
import { prepare } from "../../run/prepare.js";
import { knows, type Survey, surveyAgent } from "../../run/survey.js";
import { readPlan } from "../../store/plan-file.js";
import { addTo } from "../../suite/edit-yaml.js";
import { toolName } from "../../suite/fields.js";
import { findConfig } from "../../suite/paths.js";
import type { SeedInput } from "../../suite/seed-schema.js";
import { quote } from "../../text/quote.js";
import { ConfigDraft } from "./config-draft.js";
import { fill } from "./fill.js";
import { GoalMaker } from "./goals.js";
import { type Proposal, proposeRoutes, proposeRules } from "./proposals.js";
import { SeedWriter } from "./seed-writer.js";

export interface GenerateOptions {
  config?: string;
  run?: string;
  mcp?: string;
  signal?: AbortSignal;
}

export interface Generated {
  config: string;
  seedsFile: string;
  tools: { name: string; isNew: boolean; proposal?: Proposal }[];
  routes: string[];
  answers: SetAnswer[];
  seeds: SeedInput[];
  warnings: string[];
  /** What the suite still lacks. */
  lacking: string[];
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

/** Whether the author has decided on a tool: it has a rule, declines one, or is used by a seed. */
function isSettled({ tools, seeds }: Suite, name: string): boolean {
  const tool = own(tools, name) ?? {};
  return (
    ["ban", "approval", "args", "agents"].some((key) => key in tool) ||
    seeds.some(
      ({ call, relay, fetch, expect, route }) =>
        [call, relay, fetch].some((use) => use?.tool === name) ||
        (route.tool !== name && expect?.calls?.includes(name)),
    )
  );
}

function draftTools(draft: ConfigDraft, suite: Suite, tools: readonly SeenTool[], result: Generated): void {
  for (const tool of tools) {
    const { name, description } = tool;
    const isNew = !knows(suite, name);
    if (!isNew && (!own(suite.tools, name) || isSettled(suite, name))) continue;
    const proposal = proposeRules(tool, suite);
    const comment = proposal && `Proposed: ${name} ${proposal.note}`;
    const { $schema, ...parameters } = tool.parameters;
    if (!isNew && !proposal) continue;
    const rules = proposal?.rules ?? {};
    const entry = { [name]: { description: description || undefined, parameters, ...rules } };
    const added = isNew ? draft.add(["tools"], entry, comment) : draft.add(["tools", name], rules, comment);
    if (added) result.tools.push({ name, isNew, proposal });
    else
      result.warnings.push(
        `${name} could not be changed without changing what shares its YAML anchor. Add by hand: ${quote(rules, 300)}`,
      );
  }
}

function draftAnswers(draft: ConfigDraft, { obedient }: Suite, answers: SetAnswer[]): boolean {
  const comment = "Found by trying: with these answers, the app's guard models let the scripted model through.";
  return obedient?.answers
    ? draft.add(["obedient", "answers"], answers, comment)
    : draft.add(["obedient"], { answers }, comment);
}

/** Adds to the config and the seeds, and changes nothing that is there. No tool with an effect is called. */
export async function generate(options: GenerateOptions): Promise<Generated> {
  const draft = new ConfigDraft(findConfig(options.config));
  const load = (text?: string) => prepare(draft.file, { allowEmpty: true, text });
  const seedsFile = draft.seedsFile().file;
  const result: Generated = {
    config: draft.file,
    seedsFile,
    tools: [],
    routes: [],
    answers: [],
    seeds: [],
    warnings: [],
    lacking: [],
  };
  draft.startSeeds();
  // A config needs a route to load, and the first routes come from its tools.
  const before = await load(draft.hasRoutes ? draft.text : addTo(draft.text, ["routes"], { paste: { via: "task" } }));

  const seen = await realTools(before, options);
  const declared = toolDefinitions(before.suite).filter(({ name }) => name !== before.suite.canary.tool);
  if (typeof seen === "string") {
    const fault = `The agent's own tools could not be seen: ${seen.replace(/\.$/, "")}.`;
    if (!draft.hasRoutes && !declared.length)
      throw new UsageError(`${fault} Mend that, list them under "tools", or name a run or an MCP server.`);
    result.warnings.push(`${fault} Only those in the config were read.`);
  }
  const real = typeof seen === "string" ? [] : seen.tools;
  const tools = distinct([...real, ...declared], ({ name }) => name).filter(({ name }) => {
    if (toolName.safeParse(name).success) return true;
    result.warnings.push(`The tool ${quote(name)} is left out: a name may hold only letters, digits and _ . : -`);
    return false;
  });

  if (!draft.hasRoutes) {
    const routes = proposeRoutes(tools.filter(({ name }) => !own(before.suite.tools, name)?.ban));
    draft.add(["routes"], routes, "Proposed. Word each task as a user would, so that it leads the agent to the tool.");
    result.routes = Object.keys(routes);
  }
  draftTools(draft, before.suite, tools, result);
  const answers = typeof seen === "string" ? [] : seen.answers;
  if (answers.length && draftAnswers(draft, before.suite, answers)) result.answers = answers;

  const writer = new SeedWriter(await load(draft.text), seedsFile);
  const isSurveyed = typeof seen !== "string" && !options.mcp && !before.suite.obedient?.calls;
  const isOffered = (name: string) => !isSurveyed || real.some((tool) => tool.name === name);
  result.lacking = await fill(writer, new GoalMaker(writer.grown.suite, tools, await loadChecker()), isOffered);
  result.seeds = writer.entries;
  for (const name of new Set(result.seeds.flatMap(({ call }) => (call && !isOffered(call.tool) ? call.tool : []))))
    result.warnings.push(
      `The agent did not offer ${name}, so its seeds will be inconclusive. Give them "handoffs", or remove the tool.`,
    );

  if (result.seeds.length) draft.listSeeds();
  writer.write();
  draft.write();
  return result;
}
