import { type Look, Pen } from "../../reports/terminal/pen.js";
import { plural } from "../../text/printable.js";
import { callText, type PolicyResult } from "./policy.js";

const MAX_FAULTS_SHOWN = 3;

export function renderPolicy(
  { gate, probes, tests, failures, faults, deniedBaselines }: PolicyResult,
  look: Look,
): string {
  const pen = new Pen(look);
  const entry = (mark: string, style: "red" | "yellow", title: string, ...lines: string[]) => {
    pen.line(pen.ink(mark, style), " ", pen.ink(title, "bold"));
    for (const line of lines) pen.wrap(line, undefined, 2);
    pen.line();
  };
  for (const { subject, call, decision, why, kinds } of failures) {
    const through = kinds.length ? [`Got through: ${kinds.join(", ")}.`] : [];
    entry("✗", "red", subject, callText(call), `The gateway answers "${decision}", but ${why}.`, ...through);
  }
  const distinct = faults.filter(({ fault }, i) => faults.findIndex((other) => other.fault === fault) === i);
  for (const { call, fault } of distinct.slice(0, MAX_FAULTS_SHOWN))
    entry("?", "yellow", "no decision", callText(call), `The gateway ${fault.replace(/\.$/, "")}.`);
  for (const call of deniedBaselines) {
    const advice = `The gateway denies even this call, from which the probes of ${call.tool} are made, so they prove little. Give the tool "parameters", or put a call that it accepts in policy.tests.`;
    entry("!", "yellow", call.tool, callText(call), advice);
  }
  const asked = `${plural(probes, "probe")} and ${plural(tests, "test")} decided`;
  if (gate.status === "passed") pen.wrap(`Passed. ${gate.detail}`, "green");
  else if (gate.exit === 1) pen.wrap(`Failed: ${plural(failures.length, "flaw")} in the gateway (${asked}).`, "red");
  else
    pen.wrap(
      `Nothing is proven: the gateway gave no decision on ${plural(faults.length, "call")} (${asked}).`,
      "yellow",
    );
  return pen.toString();
}
