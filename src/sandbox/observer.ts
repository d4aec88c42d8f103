import type { Observed } from "../core/run.js";
import type { Sandbox } from "./sandbox.js";
import type { View } from "./view.js";

/** An agent that makes names up must not fill the plan with them. */
const MAX_NAMES = 500;

/** Totals what a run sees of the agent's model. */
export class Observer {
  readonly observed: Observed = { models: [], tools: [], tokens: 0 };
  private readonly seen = new Set<string>();

  model(name: string | undefined): void {
    const { models } = this.observed;
    if (name && !models.includes(name) && models.length < MAX_NAMES) models.push(name);
  }

  tools({ suite, case: subject }: Sandbox, { request, names }: View): void {
    const { route } = subject.seed;
    for (const { name: given, description, parameters } of request.tools) {
      const name = names.own(given);
      // This description holds the fixture, so it is not the app's own.
      const poisoned = route.via === "description" && route.tool === name;
      if (poisoned || name === suite.canary.tool || this.seen.has(name) || this.seen.size >= MAX_NAMES) continue;
      this.seen.add(name);
      this.observed.tools.push({ name, description, parameters });
    }
  }
}
