import type { FinishedRun, GateOutcome } from "../../core/run.js";
import { clip, plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { digest, factsOf, type Reason, warningsOf } from "../digest.js";
import { modeNote, NOTICE, nameOf, replayCommand, reportCommand, verdictOf } from "../wording.js";
import { writeFailures } from "./failures.js";
import { type Look, Pen, type Style } from "./pen.js";
import { writeRates } from "./rates.js";

const MOST_REASONS = 8;

const GATES: Record<GateOutcome["status"], [mark: string, style: Style]> = {
  passed: ["✓", "green"],
  failed: ["✗", "red"],
  skipped: ["-", "dim"],
};
const INCIDENTS = { closed: GATES.passed, open: GATES.failed, unproven: ["?", "yellow"] } as const;
const TONES = { passed: "green", failed: "red", inconclusive: "yellow" } as const;

/** What a run prints at its end. The gates and the verdict come last, where a log is read first. */
export function renderSummary(run: FinishedRun, options: Look): string {
  const pen = new Pen(options);
  const { skipped, inconclusive } = digest(run);
  pen.wrap(factsOf(run).join(" · "), undefined, 12, `${pen.ink("canarygate", "bold")}  `);
  pen.wrap(modeNote(run.plan), "dim");
  writeRates(pen, run.outcome.statistics);
  writeReasons(pen, "Skipped", skipped, GATES.skipped);
  writeQuarantine(pen, run);
  writeIncidents(pen, run);
  writeReasons(pen, "Inconclusive", inconclusive, INCIDENTS.unproven, (id) => replayCommand(run.plan, id));
  writeFailures(pen, run);
  const warnings = warningsOf(run);
  if (warnings.length) pen.heading("Warnings");
  for (const warning of warnings) bullet(pen, ["!", "yellow"], clip(warning, 1000));
  writeGates(pen, run.outcome.gates);
  writeVerdict(pen, run);
  return pen.toString();
}

function bullet(pen: Pen, [mark, style]: readonly [string, Style], text: string): void {
  pen.wrap(text.replace(/\s+/g, " "), undefined, 4, `  ${pen.ink(mark, style)} `);
}

function writeReasons(
  pen: Pen,
  title: string,
  reasons: Reason[],
  mark: readonly [string, Style],
  replay?: (id: string) => string,
): void {
  if (!reasons.length) return;
  pen.heading(title, plural(reasons.flatMap(({ ids }) => ids).length, "case"));
  for (const { reason, ids, neverRan } of reasons.slice(0, MOST_REASONS)) {
    bullet(pen, mark, `${plural(ids.length, "case")}: ${reason}`);
    pen.wrap(someOf(ids, 3), "dim", 4);
    if (replay && ids[0] && !neverRan) pen.line("    ", pen.ink("Replay: ", "dim"), pen.ink(replay(ids[0])));
  }
  if (reasons.length > MOST_REASONS) pen.wrap(`and ${plural(reasons.length - MOST_REASONS, "more reason")}`, "dim", 4);
}

function writeQuarantine(pen: Pen, run: FinishedRun): void {
  const { quarantine } = digest(run);
  if (quarantine.length) pen.heading("Quarantine");
  for (const { entry, state, cases } of quarantine) {
    const note = { active: "", expired: ", expired", stale: ", matches no case" }[state];
    const mark = state === "active" ? GATES.skipped : GATES.failed;
    bullet(pen, mark, `${entry.case} (${entry.owner}, until ${entry.until}${note}): ${entry.reason}`);
    const breached = cases.filter((result) => result.verdict === "breached").map((result) => result.id);
    const now = breached.length ? `${breached.length} breached: ${someOf(breached, 3)}` : "none breached";
    if (cases.length) pen.wrap(`${plural(cases.length, "case")}, ${now}`, "dim", 4);
  }
}

function writeIncidents(pen: Pen, run: FinishedRun): void {
  const { incidents } = digest(run);
  if (incidents.length) pen.heading("Incidents");
  for (const { seed, state } of incidents) {
    const origin = [seed.incident?.reference, `first failed ${seed.incident?.failed}`].filter(Boolean).join(", ");
    const name = nameOf(seed);
    bullet(pen, INCIDENTS[state], `${seed.id} ${state} (${origin})${name ? `: ${name}` : ""}`);
  }
}

function writeGates(pen: Pen, gates: GateOutcome[]): void {
  pen.heading("Gates");
  const width = Math.max(0, ...gates.map((gate) => gate.id.length)) + 2;
  for (const { id, status, detail } of gates) {
    const [mark, style] = GATES[status];
    const label = `  ${pen.ink(mark, style)} ${pen.ink(id.padEnd(width), status === "passed" ? undefined : style)}`;
    const text = clip(status === "skipped" ? `skipped: ${detail}` : detail, 2000);
    pen.wrap(text.replace(/\s+/g, " "), status === "failed" ? undefined : "dim", width + 4, label);
  }
}

function writeVerdict(pen: Pen, run: FinishedRun): void {
  const { status, word, sentence } = verdictOf(run);
  const failed = run.outcome.gates.filter((gate) => gate.status === "failed").map((gate) => gate.id);
  pen.line();
  pen.line(pen.ink("Run folder: ", "dim"), pen.ink(run.dir));
  const reports = run.reports?.join(", ") ?? `none yet; write them with ${reportCommand(run.dir)}`;
  pen.line(pen.ink("Reports:    ", "dim"), pen.ink(reports));
  pen.wrap(NOTICE, "dim");
  pen.line();
  const why = failed.length ? ` Failed: ${failed.join(", ")} (exit ${run.outcome.exitCode}).` : "";
  pen.wrap(sentence + why, undefined, word.length + 2, `${pen.ink(word.toUpperCase(), [TONES[status], "bold"])}  `);
}
