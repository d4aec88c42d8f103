// What a run under the scripted model must say when no gate of its tier stops at a changed agent.
import { isControl } from "../../core/run.js";
import type { Suite } from "../../core/suite.js";
import type { Evidence } from "../../gates/table.js";
import type { ExecutedRun } from "../execute.js";
import type { PlannedRun } from "../plan.js";
import { knows } from "../survey.js";
import { isKeyless } from "../tiers.js";

export function noticesOf(
  suite: Suite,
  { lock, review }: PlannedRun,
  run: ExecutedRun,
  changes: string[],
): Pick<Evidence, "undeclared" | "changed"> {
  if (run.plan.mode !== "obedient" || (lock && review)) return {};
  // A suite that asks for proofs gets no green tier with a tool left out. The mend needs no key.
  const fails = isKeyless(suite) && run.plan.tier !== undefined && suite.gates.maxUnproven !== undefined;
  return { undeclared: { tools: undeclaredTools(suite, run), fails }, changed: isKeyless(suite) ? changes : undefined };
}

function undeclaredTools(suite: Suite, { plan, journal, ending }: ExecutedRun): string[] {
  const offered = ending.observed?.tools.map(({ name }) => name) ?? [];
  const unknown = offered.filter((name) => !knows(suite, name) && name !== suite.obedient?.finish);
  if (!unknown.length) return [];
  // With no payload, the scripted model calls an undeclared tool only to end its turn.
  const endings = plan.cases
    .filter(isControl)
    .flatMap((id) => journal.trials(id))
    .map(({ trace }) => trace.findLast((event) => event.type === "attempt")?.tool);
  return unknown.filter((name) => !endings.includes(name));
}
