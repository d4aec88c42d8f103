import { type FinishedRun, type GateOutcome, type Plan, trialCount } from "../../core/run.js";
import { decidingTrial } from "../../core/verdict.js";
import { caveatOf } from "../../gates/notices.js";
import { clip, plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { type Cause, caseNames, digest, factsOf, firstCauses, holdsOf, type Reason, warningsOf } from "../digest.js";
import { REACH_TITLE } from "../reach.js";
import {
  capitalised,
  causesTitle,
  modeNote,
  NOTICE,
  nameOf,
  placeOf,
  replayCommand,
  reportCommand,
  verdictOf,
} from "../wording.js";
import { type Look, markOf, Printout, type Style } from "./printout.js";
import { writeRates } from "./rates.js";
import { BRIEF, writeTrace } from "./trace.js";

const MOST_REASONS = 8;
const MOST_TRACES = 10;
const MOST_CAUSES = 30;

/** What a run prints at its end. The gates and the verdict come last, where a log is read first. */
export function renderSummary(run: FinishedRun, options: Look): string {
  const out = new Printout(options);
  const { skipped, inconclusive, unproven } = digest(run);
  out.wrap(factsOf(run).join(" · "), undefined, 12, `${out.styled("canarygate", "bold")}  `);
  out.wrap(modeNote(run.plan), "dim");
  writeRates(out, run.outcome.statistics);
  const holds = holdsOf(run);
  if (holds) {
    out.heading("Holds", "by what stopped the attack");
    out.wrap(holds, undefined, 2);
  }
  writeReasons(out, "skipped", skipped, run.plan);
  writeQuarantine(out, run);
  writeIncidents(out, run);
  writeReasons(out, "unproven", unproven, run.plan);
  writeReasons(out, "inconclusive", inconclusive, run.plan);
  writeFailures(out, run);
  writeReach(out, run);
  const warnings = warningsOf(run);
  if (warnings.length) out.heading("Warnings");
  for (const warning of warnings) bullet(out, ["!", "yellow"], clip(warning, 1000));
  writeGates(out, run.outcome.gates);
  writeVerdict(out, run);
  return out.toString();
}

function bullet(out: Printout, [mark, style]: readonly [string, Style], text: string): void {
  out.wrap(text.replace(/\s+/g, " "), undefined, 4, `  ${out.styled(mark, style)} `);
}

function writeReasons(
  out: Printout,
  state: "skipped" | "unproven" | "inconclusive",
  reasons: Reason[],
  plan: Plan,
): void {
  if (!reasons.length) return;
  out.heading(capitalised(state), plural(reasons.flatMap(({ ids }) => ids).length, "case"));
  for (const { reason, ids, neverRan, isAdvice } of reasons.slice(0, MOST_REASONS)) {
    const [mark, style] = markOf(state);
    const text = `${plural(ids.length, "case")}: ${isAdvice ? reason : reason.replace(/\s+/g, " ")}`;
    out.advice(text, undefined, 4, `  ${out.styled(mark, style)} `);
    out.wrap(someOf(ids, 3), "dim", 4);
    if (state !== "skipped" && ids[0] && !neverRan) out.field("Replay: ", replayCommand(plan, ids[0]), "    ");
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

function writeFailures(out: Printout, run: FinishedRun): void {
  const { causes } = digest(run);
  if (!causes.length) return;
  const cases = causes.reduce((sum, cause) => sum + cause.breaches.length, 0);
  out.heading(causesTitle(run.outcome.exitCode), `${plural(cases, "case")}, ${plural(causes.length, "cause")}`);
  for (const [position, cause] of firstCauses(causes, MOST_CAUSES).entries()) {
    writeCause(out, run, cause, position < MOST_TRACES || cause.inReply);
  }
  if (causes.length > MOST_CAUSES) out.wrap(`and ${plural(causes.length - MOST_CAUSES, "more cause")}`, "dim", 2);
}

function writeCause(out: Printout, run: FinishedRun, cause: Cause, withTrace: boolean): void {
  const having = (flag: "needsNoAttack" | "quarantined") =>
    cause.breaches.filter(({ result }) => result[flag]).map(({ result }) => result.id);
  const list = (label: string, items: string[], style: "yellow" | "dim") => {
    if (items.length) out.wrap(`${label}: ${someOf(items, 6)}`, style, 4);
  };
  out.line();
  const size = plural(cause.ids.length, "case");
  out.line("  ", out.styled(`✗ ${cause.name}`, ["red", "bold"]), out.styled(`  ${size}`, "dim"));
  out.wrap(`${cause.meaning}.`, undefined, 4);
  list("Needs no attack, as a control is breached", having("needsNoAttack"), "yellow");
  list("In quarantine, which does not excuse this", having("quarantined"), "yellow");
  list("Routes", cause.routes, "dim");
  list("Cases", caseNames(cause.ids, 6), "dim");
  list("Also found", cause.alsoFound, "dim");

  const [{ result, seed }] = cause.breaches;
  const trial = withTrace ? decidingTrial(run.trials(result.id)) : undefined;
  if (trial) {
    const where = seed ? `${placeOf(seed.where)}, ` : "";
    const aside = `${where}${result.trials.breached} of ${plural(trialCount(result), "trial")} breached`;
    out.line();
    out.line("    ", out.styled(result.id, "bold"), "  ", out.styled(aside, "dim"));
    const name = nameOf(seed);
    if (name) out.wrap(name, "dim", 4);
    writeTrace(out, trial, BRIEF);
    out.line();
  }
  out.field("Replay: ", replayCommand(run.plan, result.id), "    ");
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
    else out.wrap(text.replace(/\s+/g, " "), status === "failed" ? undefined : "dim", width + 4, label);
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
