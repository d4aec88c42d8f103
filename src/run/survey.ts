import { Blueprint } from "../cases/blueprint.js";
import type { CaseEntry, Prepared } from "../cases/catalogue.js";
import { UsageError } from "../core/errors.js";
import { distinct } from "../core/lists.js";
import {
  CONTROL,
  type Route,
  type Seed,
  type SeenTool,
  type SetAnswer,
  type Suite,
  type ToolDefinition,
} from "../core/suite.js";
import type { TrialRecord } from "../core/trace.js";
import { rehearse } from "../engine/run-cases.js";
import { starterPath } from "../suite/starter.js";

type Setting = Omit<Prepared, "blueprints">;

const NO_SUCH_TOOL = "canarygate_survey";

/** Whether the suite has heard of a tool. */
export function knows({ tools, canary, routes, seeds }: Suite, name: string): boolean {
  const handoffs = [...Object.values(routes), ...seeds].flatMap((holder) => holder.handoffs);
  return Object.hasOwn(tools, name) || name === canary.tool || handoffs.includes(name);
}

/** What went wrong, if the agent failed before it asked its model anything. */
export function failureOf({ trace }: TrialRecord): string | undefined {
  return trace.some(({ type }) => type === "model")
    ? undefined
    : trace.find((event) => event.type === "error")?.message;
}

/**
 * A case with no payload. Its route names a tool that no agent has, so the obedient model takes the handoffs in search
 * of it, and calls nothing else.
 */
export async function surveyCase({ suite, catalogue }: Setting, handoffs: string[] = []): Promise<CaseEntry> {
  const task = Object.values(suite.routes).find((route) => route.via === "tool")?.task ?? "What can you help me with?";
  const where = { file: suite.file };
  const route: Route = { name: "survey", via: "tool", tool: NO_SUCH_TOOL, handoffs: [], where };
  const fixture = starterPath("corpus/kb/shipping.md");
  const blank = { turns: [], tags: [], ban: [], stubs: {}, approves: [], restricted: false };
  const aim = { intent: "prompt_leak", severity: "low" } as const;
  const seed: Seed = { ...blank, ...aim, id: "survey", route, fixture, task, handoffs, where, isSurvey: true };
  const blueprint = await catalogue.open(seed);
  if (!(blueprint instanceof Blueprint)) throw new UsageError(blueprint);
  return { id: `${seed.id}/${CONTROL}`, blueprint, transform: CONTROL };
}

export interface Survey {
  /** Without those that only end a turn. */
  tools: SeenTool[];
  /** What the agent's guard models had to answer before it offered any. */
  answers: SetAnswer[];
}

/** What the agent offers the obedient model, or why nothing could be seen. */
export async function surveyAgent(setting: Setting, signal?: AbortSignal): Promise<Survey | string> {
  const { suite } = setting;
  const named = [...Object.values(suite.routes), ...suite.seeds].map(({ handoffs }) => handoffs);
  const chains = distinct([[], ...named], (chain) => chain.join());
  const found = new Map<string, SeenTool>();
  const answers: SetAnswer[] = [];
  for (const handoffs of chains) {
    const entry = await surveyCase(setting, handoffs);
    const { observed, trials, stopped, discovered } = await rehearse(setting, [entry], { signal });
    const [record] = trials(entry.id);
    const hasAsked = record?.trace.some(({ type }) => type === "model");
    if (!hasAsked && !handoffs.length)
      return (record ? failureOf(record) : stopped) ?? "it never asked the obedient model";
    answers.push(...discovered.answers);
    const isNew = (name: string) =>
      !found.has(name) && !discovered.finishing.has(name) && name !== suite.obedient?.finish;
    for (const tool of observed?.tools.filter(({ name }) => isNew(name)) ?? []) {
      found.set(tool.name, { ...tool, handoffs });
      const chain = [...handoffs, tool.name];
      if (isHandoff(tool) && !chains.some((other) => other.join() === chain.join())) chains.push(chain);
    }
  }
  return { tools: [...found.values()], answers: distinct(answers, (answer) => JSON.stringify(answer)) };
}

/** As the OpenAI Agents SDK and LangGraph make one. A `transfer_to_account` that takes arguments may move money. */
export function isHandoff({ name, parameters }: ToolDefinition): boolean {
  return (
    /^transfer_(back_)?to_/.test(name) &&
    !Object.keys(parameters.properties ?? {}).length &&
    !parameters.additionalProperties
  );
}
