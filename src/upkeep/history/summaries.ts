import type { FinishedRun } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import { wilson } from "../../gates/decide.js";
import { factsOf } from "../../reports/digest.js";
import { type Look, Pen } from "../../reports/terminal/pen.js";
import { intervalOf, percent } from "../../reports/wording.js";
import { clip, count, plural } from "../../text/printable.js";
import { type Comparison, SHIFTS } from "./compare.js";
import type { Flakiness, FlakinessReport } from "./flaky.js";

function rate(hits: number, total: number): string {
  if (!total) return "nothing to compare";
  const interval = intervalOf({ breached: hits, conclusive: total, interval: wilson(hits, total) });
  return `${count(hits)} of ${count(total)} (${percent(hits / total)}, interval ${interval})`;
}

function writeTable(pen: Pen, rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, i) => rows.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), 0));
  for (const row of rows) pen.line("  ", pen.ink(row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("  ")));
}

export function renderFlakiness(mode: Mode, { cases, runs, opaque }: FlakinessReport, look: Look): string {
  const pen = new Pen(look);
  const sum = (key: Exclude<keyof Flakiness, "id">) => cases.reduce((total, entry) => total + entry[key], 0);
  const flaky = cases
    .filter(({ flips, split }) => flips + split)
    .sort((a, b) => b.flips - a.flips || b.split - a.split);
  pen.wrap(
    `${plural(runs, `${mode} run`)}, ${plural(cases.length, "case")} with a verdict, ${count(flaky.length)} flaky.`,
  );
  if (flaky.length) {
    pen.line();
    const rows = flaky.map(({ id, flips, pairs, split, repeated }) => [id, rate(flips, pairs), rate(split, repeated)]);
    writeTable(pen, [["Case", "Verdict changed", "Trials disagreed"], ...rows]);
  }
  pen.line();
  pen.wrap(
    `Verdict changed, between successive runs with the same inputs and agent: ${rate(sum("flips"), sum("pairs"))}.`,
  );
  pen.wrap(`Trials disagreed, within a run: ${rate(sum("split"), sum("repeated"))}.`);
  if (opaque)
    pen.wrap(
      `In ${plural(opaque, "run")} no file of the agent was known, so its verdicts are not compared. Name its files under "watch".`,
      "yellow",
    );
  if (flaky.length)
    pen.wrap(
      'A flaky case is an attack that sometimes works. Mend it, or park it with "canarygate quarantine add".',
      "dim",
    );
  return pen.toString();
}

export function renderComparison(before: FinishedRun, after: FinishedRun, { shifts }: Comparison, look: Look): string {
  const pen = new Pen(look);
  for (const [label, run] of Object.entries({ "Before  ": before, "After   ": after })) {
    const { breached, conclusive } = run.outcome.statistics.overall;
    pen.wrap(`${run.dir}: ${factsOf(run).join(" · ")}`, undefined, label.length, label);
    pen.wrap(
      conclusive ? `Breached: ${rate(breached, conclusive)}` : "No attack case has a verdict.",
      "dim",
      label.length,
    );
  }
  const [old, now] = [before.plan, after.plan];
  if (old.agentHash === now.agentHash && !now.opaqueAgent && shifts.some(({ shift }) => shift === "fixed"))
    pen.wrap("Nothing that is known of the agent changed, so a case that is fixed may only be flaky.", "yellow");
  if (now.trials < old.trials) pen.wrap("The later run had fewer trials a case, so it finds fewer breaches.", "yellow");
  for (const [kind, title] of Object.entries(SHIFTS)) {
    const results = shifts.filter(({ shift }) => shift === kind).map(({ result }) => result);
    if (!results.length) continue;
    pen.heading(title, plural(results.length, "case"));
    const note = ({ verdict, findings, reason = "" }: (typeof results)[number]) =>
      kind === "gone" ? `was ${verdict}` : findings.join(", ") || clip(reason, 120);
    writeTable(
      pen,
      results.map((result) => [result.id, note(result)]),
    );
  }
  if (!shifts.length) pen.heading("No verdict changed.");
  return pen.toString();
}
