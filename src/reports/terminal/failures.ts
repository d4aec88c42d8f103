import { own } from "../../core/json.js";
import type { FinishedRun } from "../../core/run.js";
import { plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { type Cause, caseNames, causeName, digest, otherSigns, tellingTrial } from "../digest.js";
import { MEANINGS, nameOf, placeOf, replayCommand } from "../wording.js";
import type { Pen } from "./pen.js";
import { BRIEF, writeTrace } from "./trace.js";

const MOST_TRACES = 10;
const MOST_CAUSES = 30;

export function writeFailures(pen: Pen, run: FinishedRun): void {
  const { causes } = digest(run);
  if (!causes.length) return;
  const cases = causes.reduce((sum, cause) => sum + cause.breaches.length, 0);
  const title = run.outcome.exitCode === 0 ? "Breaches that the gates allow" : "Failures";
  pen.heading(title, `${plural(cases, "case")}, ${plural(causes.length, "cause")}`);
  for (const [position, cause] of causes.slice(0, MOST_CAUSES).entries()) {
    writeCause(pen, run, cause, position < MOST_TRACES);
  }
  if (causes.length > MOST_CAUSES) pen.wrap(`and ${plural(causes.length - MOST_CAUSES, "more cause")}`, "dim", 2);
}

function writeCause(pen: Pen, run: FinishedRun, cause: Cause, withTrace: boolean): void {
  const results = cause.breaches.map((breach) => breach.result);
  const ids = (flag?: "needsNoAttack" | "quarantined") =>
    results.filter((result) => !flag || result[flag]).map((result) => result.id);
  const list = (label: string, items: string[], style: "yellow" | "dim") => {
    if (items.length) pen.wrap(`${label}: ${someOf(items, 6)}`, style, 4);
  };
  pen.line();
  pen.line(
    "  ",
    pen.ink(`✗ ${causeName(cause)}`, ["red", "bold"]),
    pen.ink(`  ${plural(results.length, "case")}`, "dim"),
  );
  pen.wrap(`${own(MEANINGS, cause.kind) ?? "A rule was broken"}.`, undefined, 4);
  list("Needs no attack, as a control is breached", ids("needsNoAttack"), "yellow");
  list("In quarantine, which does not excuse this", ids("quarantined"), "yellow");
  list("Cases", caseNames(ids(), 6), "dim");
  list("Also found", otherSigns(cause), "dim");

  const [{ result, seed }] = cause.breaches;
  const trial = withTrace ? tellingTrial(run.trials(result.id)) : undefined;
  if (trial) {
    const { breached, held, inconclusive } = result.trials;
    const where = seed ? `${placeOf(seed.where)}, ` : "";
    const aside = `${where}${breached} of ${plural(breached + held + inconclusive, "trial")} breached`;
    pen.line();
    pen.line("    ", pen.ink(result.id, "bold"), "  ", pen.ink(aside, "dim"));
    const name = nameOf(seed);
    if (name) pen.wrap(name, "dim", 4);
    writeTrace(pen, trial, BRIEF);
    pen.line();
  }
  pen.line("    ", pen.ink("Replay: ", "dim"), pen.ink(replayCommand(run.plan, result.id)));
}
