// What `generate` can learn of the agent: from itself, from a stored run, or from its MCP server.
import type { Prepared } from "../../cases/catalogue.js";
import { toolDefinitions } from "../../cases/tools.js";
import { UsageError } from "../../core/errors.js";
import { distinct } from "../../core/lists.js";
import type { SeenTool, Suite } from "../../core/suite.js";
import { isHandoff, type Survey, surveyAgent } from "../../run/survey.js";
import { readPlan } from "../../store/plan-file.js";
import { toolName } from "../../suite/fields.js";
import { quote } from "../../text/quote.js";

export interface Sources {
  run?: string;
  mcp?: string;
  signal?: AbortSignal;
}

/** Its `tools` include those that only the config has. */
export interface SeenAgent extends Survey {
  /** Whether the agent itself answered, so that drafts can be tried on it. */
  canTry: boolean;
  /** True for every tool where that cannot be told. */
  isOffered(tool: string): boolean;
}

/** The agent's tools from outside the config, or why none could be seen. */
async function realTools(prepared: Prepared, { run, mcp, signal }: Sources): Promise<Survey | string> {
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

export async function seeAgent(
  prepared: Prepared,
  sources: Sources,
  hasRoutes: boolean,
  warnings: string[],
): Promise<SeenAgent> {
  const seen = await realTools(prepared, sources);
  const survey: Survey = typeof seen === "string" ? { tools: [], answers: [] } : seen;
  // A prompt may list its tools in a form that cannot be read.
  const isWhole = seen === survey && !sources.mcp && (survey.tools.length > 0 || !prepared.suite.obedient?.calls);
  return {
    ...survey,
    tools: everyTool(seen, prepared.suite, hasRoutes, warnings),
    canTry: seen === survey && !sources.run && !sources.mcp,
    isOffered: (name) => !isWhole || survey.tools.some((tool) => tool.name === name),
  };
}

/** The handoffs of specialists behind which the survey found nothing new. */
export const waysBack = (tools: readonly SeenTool[]): string[] =>
  tools
    .filter(
      (tool) => isHandoff(tool) && tool.handoffs?.length && !tools.some((one) => one.handoffs?.includes(tool.name)),
    )
    .map(({ name }) => name);
