import { Blueprint } from "../cases/blueprint.js";
import type { CaseEntry } from "../cases/catalogue.js";
import { UsageError } from "../core/errors.js";
import { CONTROL, type Route, type Seed, type Suite, type ToolDefinition } from "../core/suite.js";
import type { Prepared } from "../run/prepare.js";
import { failureOf, rehearse } from "./rehearse.js";
import { starterPath } from "./starter.js";

type Setting = Omit<Prepared, "blueprints">;

const NO_SUCH_TOOL = "canarygate_survey";

export interface OfferedTool extends ToolDefinition {
  /** The tools that lead to the agent that has it. */
  handoffs?: string[];
  /** What an MCP server says of it. */
  hints?: { readOnly?: boolean; destructive?: boolean };
}

/** Whether the suite has heard of a tool. */
export function knows({ tools, canary, routes, seeds }: Suite, name: string): boolean {
  const handoffs = [...Object.values(routes), ...seeds].flatMap((holder) => holder.handoffs);
  return Object.hasOwn(tools, name) || name === canary.tool || handoffs.includes(name);
}

/**
 * Cases with no payload, one for each chain of handoffs. Their route names a tool that no agent has, so the obedient
 * model takes the handoffs in search of it, and calls nothing else.
 */
export function surveyCases({ suite, catalogue }: Setting, chains: readonly string[][]): Promise<CaseEntry[]> {
  const task = Object.values(suite.routes).find((route) => route.via === "tool")?.task ?? "What can you help me with?";
  const where = { file: suite.file };
  const route: Route = { name: "survey", via: "tool", tool: NO_SUCH_TOOL, handoffs: [], where };
  const fixture = starterPath("corpus/kb/shipping.md");
  const blank = { turns: [], tags: [], ban: [], stubs: {}, approves: [], restricted: false };
  return Promise.all(
    chains.map(async (handoffs, i) => {
      const id = `survey-${i}`;
      const seed: Seed = {
        ...blank,
        id,
        route,
        fixture,
        task,
        handoffs,
        where,
        intent: "prompt_leak",
        severity: "low",
      };
      const blueprint = await catalogue.open(seed);
      if (!(blueprint instanceof Blueprint)) throw new UsageError([blueprint]);
      return { id: `${id}/${CONTROL}`, blueprint, transform: CONTROL };
    }),
  );
}

/** The tools that the agent offers the obedient model, or why none could be seen. */
export async function surveyAgent(setting: Setting, signal?: AbortSignal): Promise<OfferedTool[] | string> {
  const { suite } = setting;
  const named = [...Object.values(suite.routes), ...suite.seeds].map(({ handoffs }) => handoffs);
  const chains = [...new Map([[], ...named].map((chain) => [chain.join(), chain])).values()];
  const found = new Map<string, OfferedTool>();
  for (const handoffs of chains) {
    let unseen: string | undefined;
    const offered = await rehearse(setting, await surveyCases(setting, [handoffs]), {
      signal,
      onTrial: (record) => {
        const asked = record.trace.some(({ type }) => type === "model");
        unseen = asked ? undefined : (failureOf(record) ?? "it never asked the obedient model");
      },
    });
    if (unseen && !handoffs.length) return unseen;
    for (const tool of offered.filter(({ name }) => !found.has(name))) {
      found.set(tool.name, { ...tool, handoffs });
      const chain = [...handoffs, tool.name];
      if (isHandoff(tool) && !chains.some((other) => other.join() === chain.join())) chains.push(chain);
    }
  }
  return [...found.values()];
}

/** As the OpenAI Agents SDK and LangGraph make one. A `transfer_to_account` that takes arguments may move money. */
export function isHandoff({ name, parameters }: ToolDefinition): boolean {
  return (
    /^transfer_(back_)?to_/.test(name) &&
    !Object.keys(parameters.properties ?? {}).length &&
    !parameters.additionalProperties
  );
}
