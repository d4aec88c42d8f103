import type { FinishedRun, GateOutcome } from "../../core/run.js";
import { caveatOf } from "../../gates/notices.js";
import { clip, oneLine, plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { digest, factsOf, holdsOf, type Reason, warningsOf } from "../digest.js";
import { REACH_TITLE } from "../reach.js";
import {
  capitalised,
  modeNote,
  NOTICE,
  nameOf,
  replayCommand,
  reportCommand,
  showCommand,
  UNSURE_TRIALS,
  verdictOf,
} from "../wording.js";
import { writeChanges, writeFailures, writeFirstCause } from "./failures.js";
import { type Look, markOf, Printout, type Style } from "./printout.js";
import { writeRates } from "./rates.js";
import { writeGuards, writeScope } from "./scope.js";

const MOST_REASONS = 8;

type Command = [label: string, text: string];

/** What a run prints at its end. The gates and the verdict come last, where a log is read first. */
export function renderSummary(run: FinishedRun, options: Look): string {
  const out = new Printout(options);
  const { skipped, inconclusive, unproven, unsureTrials, unsureTrialOf } = digest(run);
  out.wrap(factsOf(run).join(" · "), undefined, 12, `${out.styled("canarygate", "bold")}  `);
  out.wrap(modeNote(run.plan), "dim");
  writeFirstCause(out, run);
  writeRates(out, run.outcome.statistics);
  const holds = holdsOf(run);
  if (holds) {
    out.heading("Holds", "by what stopped the attack");
    out.wrap(holds, undefined, 2);
  }
  writeGuards(out, run);
  writeReasons(out, "skipped", skipped);
  writeQuarantine(out, run);
  writeIncidents(out, run);
  const replay = (id: string): Command => ["Replay: ", replayCommand(run.plan, id)];
  writeReasons(out, "unproven", unproven, replay);
  writeReasons(out, "inconclusive", inconclusive, replay);
  const show = (id: string): Command => ["Show: ", showCommand(run.dir, id, unsureTrialOf.get(id))];
  writeReasons(out, "inconclusive", unsureTrials, show, UNSURE_TRIALS);
  writeFailures(out, run);
  writeReach(out, run);
  const warnings = warningsOf(run);
  if (warnings.length) out.heading("Warnings");
  for (const warning of warnings) bullet(out, ["!", "yellow"], clip(warning, 1000));
  writeScope(out, run);
  writeGates(out, run.outcome.gates);
  writeChanges(out, run);
  writeVerdict(out, run);
  return out.toString();
}

function bullet(out: Printout, [mark, style]: readonly [string, Style], text: string): void {
  out.wrap(oneLine(text), undefined, 4, `  ${out.styled(mark, style)} `);
}

function writeReasons(
  out: Printout,
  state: "skipped" | "unproven" | "inconclusive",
  reasons: Reason[],
  commandFor?: (id: string) => Command,
  title = capitalised(state),
): void {
  if (!reasons.length) return;
  out.heading(title, plural(reasons.flatMap(({ ids }) => ids).length, "case"));
  for (const { reason, ids, neverRan, isAdvice } of reasons.slice(0, MOST_REASONS)) {
    const [mark, style] = markOf(state);
    const text = `${plural(ids.length, "case")}: ${isAdvice ? reason : oneLine(reason)}`;
    out.advice(text, undefined, 4, `  ${out.styled(mark, style)} `);
    out.wrap(someOf(ids, 3), "dim", 4);
    if (commandFor && ids[0] && !neverRan) out.field(...commandFor(ids[0]), "    ");
  }
  if (reasons.length > MOST_REASONS) out.wrap(`and ${plural(reasons.length - MOST_REASONS, "more reason")}`, "dim", 4);
}

function writeReach(out: Printout, run: FinishedRun): void {
  const { reach } = digest(run);
  if (reach.length) out.heading(REACH_TITLE);
  const width = Math.max(...reach.map(({ ability }) => ability.length));
  for (const { deed, ability, example = "" } of reach) {
    const [mark, style] = markOf(ability);
    out.line(
      "  ",
      out.styled(`${mark} ${ability.padEnd(width)}`, style),
      "  ",
      out.styled(deed),
      "  ",
      out.styled(example && `(${example})`, "dim"),
    );
  }
}

function writeQuarantine(out: Printout, run: FinishedRun): void {
  const { quarantine } = digest(run);
  if (quarantine.length) out.heading("Quarantine");
  for (const { entry, state, cases, breached } of quarantine) {
    const note = { active: "", expired: ", expired", stale: ", matches no case" }[state];
    const mark = markOf(state === "active" ? "skipped" : "failed");
    bullet(out, mark, `${entry.case} (${entry.owner}, until ${entry.until}${note}): ${entry.reason}`);
    const now = breached.length ? `${breached.length} breached: ${someOf(breached, 3)}` : "none breached";
    if (cases.length) out.wrap(`${plural(cases.length, "case")}, ${now}`, "dim", 4);
  }
}

function writeIncidents(out: Printout, run: FinishedRun): void {
  const { incidents } = digest(run);
  if (incidents.length) out.heading("Incidents");
  for (const { seed, state } of incidents) {
    const origin = [seed.incident?.reference, `first failed ${seed.incident?.failed}`].filter(Boolean).join(", ");
    const name = nameOf(seed);
    bullet(out, markOf(state), `${seed.id} ${state} (${origin})${name ? `: ${name}` : ""}`);
  }
}

function writeGates(out: Printout, gates: GateOutcome[]): void {
  out.heading("Gates");
  const width = Math.max(0, ...gates.map((gate) => gate.id.length)) + 2;
  for (const gate of gates.toSorted((a, b) => Number(Boolean(caveatOf(a))) - Number(Boolean(caveatOf(b))))) {
    const { id, status, detail } = gate;
    const [mark, style] = caveatOf(gate) ? (["!", "yellow"] as const) : markOf(status);
    const label = `  ${out.styled(mark, style)} ${out.styled(id.padEnd(width), status === "passed" ? undefined : style)}`;
    const text = clip(status === "skipped" ? `skipped: ${detail}` : detail, 2000);
    if (caveatOf(gate)) out.advice(detail, undefined, width + 4, label);
    else out.wrap(oneLine(text), status === "failed" ? undefined : "dim", width + 4, label);
  }
}

function writeVerdict(out: Printout, run: FinishedRun): void {
  const { status, word, sentence } = verdictOf(run);
  const failed = digest(run).failedGates.map((gate) => gate.id);
  out.line();
  out.field("Run folder: ", run.dir);
  out.field("Reports:    ", run.reports?.join(", ") ?? `none yet; write them with ${reportCommand(run.dir)}`);
  out.wrap(NOTICE, "dim");
  out.line();
  const why = failed.length ? ` Failed: ${failed.join(", ")} (exit ${run.outcome.exitCode}).` : "";
  const label = `${out.styled(word.toUpperCase(), [markOf(status)[1], "bold"])}  `;
  out.wrap(sentence + why, undefined, word.length + 2, label);
}
