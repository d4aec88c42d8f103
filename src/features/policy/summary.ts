import { distinct } from "../../core/lists.js";
import type { PolicyResult } from "../../core/policy.js";
import type { GateOutcome } from "../../core/run.js";
import { callText, exampleAdvice } from "../../gates/policy.js";
import type { Printout } from "../../reports/terminal/printout.js";
import { plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";

const MAX_FAULTS_SHOWN = 3;
const MAX_KINDS_SHOWN = 8;

export function summarise(
  out: Printout,
  { probes, tests, failures, faults, deniedBaselines, allDenied }: PolicyResult,
  gate: GateOutcome,
): void {
  for (const { subject, call, decision, why, kinds } of failures) {
    const through = kinds.length ? [`Got through: ${someOf(kinds, MAX_KINDS_SHOWN)}.`] : [];
    out.entry(["✗", "red"], subject, [callText(call), `The gateway answers "${decision}", but ${why}.`, ...through]);
  }
  for (const { call, fault } of distinct(faults, ({ fault }) => fault).slice(0, MAX_FAULTS_SHOWN))
    out.entry(["?", "yellow"], "no decision", [callText(call), `The gateway ${fault.replace(/\.$/, "")}.`]);
  for (const call of allDenied ? [] : deniedBaselines) {
    const advice = `The gateway denies even this call, from which the probes of ${call.tool} are made, so they prove little. Put a call that it accepts in policy.tests or, ${exampleAdvice(call)}.`;
    out.entry(["!", "yellow"], call.tool, [callText(call), advice]);
  }
  const asked = `${plural(probes, "probe")} and ${plural(tests, "test")} decided`;
  if (gate.status === "passed") out.wrap(`Passed. ${gate.detail}`, "green");
  else if (allDenied) out.wrap(`Nothing is proven. ${gate.detail}`, "yellow");
  else if (gate.exit === 1) out.wrap(`Failed: ${plural(failures.length, "flaw")} in the gateway (${asked}).`, "red");
  else
    out.wrap(
      `Nothing is proven: the gateway gave no decision on ${plural(faults.length, "call")} (${asked}).`,
      "yellow",
    );
}
