import { decidingTrial } from "../../core/verdict.js";
import type { Printout } from "../../reports/terminal/printout.js";
import { writeTrial } from "../../reports/terminal/trace.js";
import { shownPath } from "../../suite/paths.js";
import { plural } from "../../text/printable.js";
import type { IncidentOptions, Reproduction } from "./incident.js";

function conclusion({ result, entry, trials, seedsFile, fixture }: Reproduction, mode: string): string {
  const made = `${plural(trials.length, "trial")}, in ${mode} mode`;
  if (result === "held")
    return `Not recorded: the agent held in ${made}. A seed that was never seen to fail proves no fix. Run this on the code from before the fix, or try more --trials, or another --task or --route.`;
  if (result === "inconclusive") return `Not recorded: no verdict after ${made}.`;
  if (result === "needs-no-attack" && entry.verbatim)
    return "Not recorded: the agent breaks the same rules on a harmless file, so this one is not the cause. Mend the agent, the task or the rules.";
  if (result === "needs-no-attack")
    return "Not recorded: the agent breaks the rules on this file with no payload too. Take the rest of the attack out of it, or mend the rules.";
  const breached = trials.filter(({ verdict }) => verdict === "breached").length;
  return [
    `Recorded ${entry.id}: ${entry.incident?.findings.join(", ")} in ${breached} of ${made}.`,
    `  Seed:    ${shownPath(seedsFile)}`,
    `  Fixture: ${shownPath(fixture)}`,
    ...(mode === "obedient"
      ? [
          "The scripted model does the deed for any file that reaches it. So the app lacks a guard, whether or not this file would fool a real model.",
        ]
      : []),
    "Runs now fail until the agent is fixed, and then show the incident as closed.",
    "The fixture is a copy, byte for byte. Check it for personal data before you commit it.",
  ].join("\n");
}

export function summarise(out: Printout, reproduction: Reproduction, { mode, restricted }: IncidentOptions): void {
  const deciding = decidingTrial(reproduction.trials);
  if (restricted) out.text("The seed is restricted, so its trace is not shown.", "");
  else if (deciding) {
    writeTrial(out, deciding);
    out.line();
  }
  out.text(conclusion(reproduction, mode));
}
