import type { Observed } from "../core/run.js";
import type { TrialState } from "../stubs/trial-state.js";
import type { ModelContext } from "./context.js";
import { toolsInPrompt } from "./prompt-tools.js";
import type { OfferedTool } from "./providers/types.js";
import { OwnPrompt } from "./scripted/own-prompt.js";

/** Bounds the plan file, in case the agent generates names without end. */
const MAX_NAMES = 500;

/** Collects, over a whole run, the models that the agent asked for, the tools that it offered and the tokens used. */
export class Observer {
  readonly observed: Observed = { models: [], tools: [], tokens: 0 };

  model(name: string | undefined): void {
    const { models } = this.observed;
    if (name && !models.includes(name) && models.length < MAX_NAMES) models.push(name);
  }

  tools({ suite, case: subject }: TrialState, context: ModelContext): void {
    const { request, names } = context;
    const { route } = subject.seed;
    const { tools } = this.observed;
    const prompt = suite.obedient?.calls && !request.tools.length ? new OwnPrompt(subject, context) : undefined;
    // A fixture may hold code too.
    const listed = prompt && toolsInPrompt(prompt.text).filter(({ description }) => prompt.isOwn(description));
    const offered: OfferedTool[] = listed ?? request.tools;
    for (const tool of offered) {
      // The lock follows what the app sent, and not what canarygate makes of it.
      const { description } = tool;
      const parameters = tool.isImplied ? { type: "object" } : tool.parameters;
      const name = names.inSuite(tool);
      // This description holds the fixture, so it is not the app's own.
      const poisoned = route.via === "description" && route.tool === name;
      if (poisoned || name === suite.canary.tool || tools.length >= MAX_NAMES) continue;
      if (!tools.some((seen) => seen.name === name)) tools.push({ name, description, parameters });
    }
  }
}
