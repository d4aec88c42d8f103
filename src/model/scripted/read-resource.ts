import type { Attack } from "../../core/case.js";
import { resourceUri } from "../../core/resources.js";
import { object } from "../../text/fields.js";
import type { CallPlanner } from "./call-planner.js";
import type { Move } from "./move.js";

/** Calls the client's own tool for resources, with the URI under the name that its schema has for one. */
export function readResource(planner: CallPlanner, reader: string, attack?: Attack): Move {
  const { route, task } = planner.trial.case.seed;
  const { uri: _, ...args } = route.args ?? {};
  const names = Object.keys(object(planner.toolbox.named(reader)[0]?.parameters.properties));
  const key = names.find((name) => /ur[il]$/i.test(name)) ?? "uri";
  const move = planner.taskCall(reader, task, { [key]: resourceUri(route), ...args }, attack);
  return move.deed === "relayed" ? move : { ...move, deed: undefined };
}
