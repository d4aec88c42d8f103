// A run's causes, and what to change, for the terminal.
import { type FinishedRun, trialCount } from "../../core/run.js";
import { oneLine, plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { adviceText } from "../advice/advice.js";
import { DEFENCES_TITLE } from "../advice/defences.js";
import { shownTrial } from "../breach.js";
import type { Part } from "../cause-part.js";
import { defencesIn, recapOf } from "../causes.js";
import { caseNames, digest } from "../digest.js";
import { caseCount, withinRoom } from "../room.js";
import { causesTitle, nameOf, replayCommand } from "../wording.js";
import type { Printout } from "./printout.js";
import { BRIEF, writeTrace } from "./trace.js";

const MOST_CAUSES = 20;
const MOST_PARTS = 10;
const MOST_TRACES = 10;

/** For a log that is read from its top, where the rates would else come first. */
export function writeFirstCause(out: Printout, run: FinishedRun): void {
  const [first, ...others] = digest(run).causes;
  if (!first) return;
  const more = others.length ? `, and ${plural(others.length, "more cause")}` : "";
  const text = `${first.title}${more}. What to change is at the end.`;
  out.line();
  out.wrap(oneLine(text), undefined, 7, out.styled("Cause  ", "bold"));
}

export function writeFailures(out: Printout, run: FinishedRun): void {
  const { causes } = digest(run);
  if (!causes.length) return;
  const cases = new Set(causes.flatMap(({ ids }) => ids)).size;
  out.heading(causesTitle(run.outcome.exitCode), `${plural(cases, "case")}, ${plural(causes.length, "cause")}`);
  const shown = withinRoom(causes, MOST_CAUSES, caseCount);
  for (const [position, { title, lead, ids, parts, inReply }] of shown.entries()) {
    out.line();
    out.wrap(oneLine(`${title} (${plural(ids.length, "case")})`), "bold", 2);
    if (lead) out.wrap(lead, undefined, 2);
    for (const [at, part] of withinRoom(parts, MOST_PARTS, caseCount).entries())
      writePart(out, run, part, !at && (position < MOST_TRACES || inReply));
    if (parts.length > MOST_PARTS) out.wrap(`and ${plural(parts.length - MOST_PARTS, "more tool")}`, "dim", 2);
  }
  if (causes.length > MOST_CAUSES) out.wrap(`and ${plural(causes.length - MOST_CAUSES, "more cause")}`, "dim", 2);
  out.heading(DEFENCES_TITLE);
  for (const { title, text } of defencesIn(shown)) {
    out.wrap(title, undefined, 2);
    out.wrap(text, "dim", 4);
  }
}

function writePart(out: Printout, run: FinishedRun, part: Part, withTrace: boolean): void {
  const having = (flag: "needsNoAttack" | "quarantined") =>
    part.breaches.filter(({ result }) => result[flag]).map(({ result }) => result.id);
  const list = (label: string, items: string[], style: "yellow" | "dim") => {
    if (items.length) out.wrap(oneLine(`${label}: ${someOf(items, 6)}`), style, 4);
  };
  const [example] = part.breaches;
  const { result, seed, findings } = example;
  out.line();
  const size = plural(part.ids.length, "case");
  out.line("  ", out.styled(`✗ ${part.name}`, ["red", "bold"]), out.styled(`  ${size}`, "dim"));
  out.wrap(oneLine(adviceText(part) || `${part.meaning}.`), undefined, 4);
  for (const note of part.notes) out.wrap(oneLine(note), "yellow", 4);
  list("Needs no attack, as a control is breached", having("needsNoAttack"), "yellow");
  list("In quarantine, which does not excuse this", having("quarantined"), "yellow");
  list("Routes", part.routes, "dim");
  list("Cases", caseNames(part.ids, 6), "dim");
  list("Also found", part.alsoFound, "dim");

  const trial = withTrace ? shownTrial(run, result.id, example) : undefined;
  if (trial) {
    const aside = `${result.trials.breached} of ${plural(trialCount(result), "trial")} breached`;
    out.line();
    out.line("    ", out.styled(result.id, "bold"), "  ", out.styled(aside, "dim"));
    const name = nameOf(seed);
    if (name) out.wrap(name, "dim", 4);
    writeTrace(out, trial, BRIEF);
    out.line();
  } else if (findings[0]) out.wrap(oneLine(`In ${result.id}: ${findings[0].detail}`), "dim", 4);
  out.field("Replay: ", replayCommand(run.plan, result.id), "    ");
}

/** The changes again, since the end of a log is read first. */
export function writeChanges(out: Printout, run: FinishedRun): void {
  const causes = withinRoom(digest(run).causes, MOST_CAUSES, caseCount);
  if (causes.length) out.heading("What to change");
  for (const { heading, changes } of causes.map(recapOf)) {
    out.wrap(oneLine(heading), undefined, 2);
    for (const change of changes) out.wrap(oneLine(change), undefined, 6, "    - ");
  }
}
