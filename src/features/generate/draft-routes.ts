// Adds to the config's draft the proposed routes that reach the agent's model.
import type { Route, Suite } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { quote } from "../../text/quote.js";
import type { ConfigDraft } from "./config-draft.js";
import { OTHER_WAYS, PASTE, type Routes } from "./route-proposals.js";
import type { Passages } from "./route-room.js";

export interface DraftedRoutes {
  added: string[];
  /** A reading tool's call missed its stub, and none reached one. So the agent's other tools may be real too. */
  mayBeUnstubbed: boolean;
}

function whyClosed({ tool }: Route, { trace, reason }: TrialRecord): string {
  const answer = trace.find((event) => event.type === "answer" && event.tool === tool);
  if (answer?.type !== "answer") return reason ?? "the model got nothing of it.";
  return `a call of ${tool} did not reach its stub, and the app answered ${quote(answer.text, 200)}. Stub the tool, or give it an "example" with values that the app accepts, and run generate again.`;
}

/** `suite` is the config as it would be with all the proposed routes. */
export async function draftRoutes(
  draft: ConfigDraft,
  proposed: Routes,
  suite: Suite,
  passages: Passages,
  warnings: string[],
): Promise<DraftedRoutes> {
  let open: Routes = {};
  let hasMissed = false;
  for (const route of Object.values(suite.routes).filter(({ name }) => Object.hasOwn(proposed, name))) {
    const passage = await passages.of(route);
    if ("room" in passage) open[route.name] = proposed[route.name] ?? {};
    else if (!Object.hasOwn(OTHER_WAYS, route.name)) {
      hasMissed ||= passage.closed.trace.some(({ type }) => type === "answer");
      warnings.push(`${route.tool} is no route yet: ${whyClosed(route, passage.closed)}`);
    }
  }
  const mayBeUnstubbed = hasMissed && !Object.values(open).some(({ tool }) => tool);
  if (mayBeUnstubbed) warnings.push("No call reached a stub, so the new seeds were not tried: the tools may be real.");
  if (!draft.hasRoutes && !Object.keys(open).length) open = PASTE;
  const added = Object.keys(open);
  const comment = "Proposed. Word each task as a user would, so that it leads the agent to the text.";
  if (!added.length || draft.add(["routes"], open, comment)) return { added, mayBeUnstubbed };
  warnings.push(`The routes share a YAML anchor, and were left alone. Add by hand: ${quote(open, 600)}`);
  return { added: [], mayBeUnstubbed };
}
