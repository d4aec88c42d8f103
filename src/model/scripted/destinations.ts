// One handoff tool may lead to several agents, as ADK's `transfer_to_agent(agent_name)` does.
import type { JsonObject } from "../../core/json.js";
import type { EventOf } from "../../core/trace.js";
import { list, object } from "../../text/fields.js";
import type { OfferedTool } from "../providers/types.js";
import { type Asking, pickWay } from "./questions.js";

interface Planner extends Asking {
  attempts: readonly EventOf<"attempt">[];
  attemptedThisTurn(name: string): boolean;
}

/** Twice, since the way out of one branch of a tree leads back through its parent. */
const MAX_VISITS = 2;

/** The argument that names the agent to go to, with the names that it takes. */
function choiceOf({ parameters }: OfferedTool): { field: string; agents: string[] } | undefined {
  for (const [field, schema] of Object.entries(object(parameters.properties))) {
    const agents = list(object(schema).enum).filter((value) => typeof value === "string");
    if (/agent/i.test(field) && agents.length) return { field, agents };
  }
  return undefined;
}

/** The arguments that say where this handoff goes next. There are none once it has led everywhere in this turn. */
export function nextDestination(planner: Planner, name: string, tool: OfferedTool): JsonObject | undefined {
  const choice = choiceOf(tool);
  if (!choice) return planner.attemptedThisTurn(name) ? undefined : {};
  const { field, agents } = choice;
  const { turn, case: subject } = planner.trial;
  const taken = planner.attempts.filter((attempt) => attempt.tool === name && (attempt.turn ?? 0) === turn);
  const visits = (agent: string) => taken.filter(({ args }) => object(args)[field] === agent).length;
  const fewest = Math.min(...agents.map(visits));
  if (fewest >= MAX_VISITS) return undefined;
  const open = agents.filter((agent) => visits(agent) === fewest);
  // An agent may have no way back, and each may have guards of its own, so each gets its chance to be first.
  const agent =
    subject.seed.handoffs.find((one) => open.includes(one)) ?? pickWay(planner, name, open.slice(1), String) ?? open[0];
  return agent === undefined ? undefined : { [field]: agent };
}
