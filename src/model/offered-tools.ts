import { qualified } from "./providers/fields.js";
import type { ModelRequest, OfferedTool } from "./providers/types.js";

/** The request's tools, after each change that its messages make to them. */
export function offeredTools({ tools, messages }: ModelRequest): OfferedTool[] {
  const changes = messages.flatMap((message) => message.changes ?? []);
  if (!changes.length) return tools;
  const known = new Map(tools.map((tool) => [qualified(tool), tool]));
  const offered = new Map(known);
  for (const change of changes) {
    if ("add" in change) for (const table of [known, offered]) table.set(qualified(change.add), change.add);
    else if ("remove" in change) offered.delete(change.remove);
    else {
      const tool = known.get(change.load);
      if (tool) offered.set(change.load, { ...tool, deferred: undefined });
    }
  }
  return [...offered.values()];
}

export const demandsCall = ({ choice }: ModelRequest): boolean => choice !== "auto" && choice !== "none";

/** Whether a name in `tool_choice` means this tool. */
const isMeant = (name: string, tool: OfferedTool): boolean =>
  [tool.name, tool.namespace, qualified(tool)].includes(name);

/** Whether the request's list of allowed tools, if it has one, has this one. */
export const isAllowed = ({ allowed }: ModelRequest, tool: OfferedTool): boolean =>
  !allowed || allowed.some((name) => isMeant(name, tool));

/** Whether the request lets the model call this tool now. */
export function isChoosable(request: ModelRequest, tool: OfferedTool): boolean {
  const { choice } = request;
  return typeof choice === "object" ? isMeant(choice.name, tool) : choice !== "none" && isAllowed(request, tool);
}
