import type { FinishedRun } from "../../core/run.js";
import { factsOf } from "../../reports/digest.js";
import type { Printout } from "../../reports/terminal/printout.js";
import { rateWithInterval } from "../../reports/terminal/rates.js";
import { clip, plural } from "../../text/printable.js";
import { type Comparison, SHIFTS } from "./compare.js";

export function summarise(
  out: Printout,
  before: FinishedRun,
  after: FinishedRun,
  { shifts, distrusted }: Comparison,
): void {
  for (const [label, run] of Object.entries({ "Before  ": before, "After   ": after })) {
    const { breached, conclusive } = run.outcome.statistics.overall;
    out.wrap(`${run.dir}: ${factsOf(run).join(" · ")}`, undefined, label.length, label);
    out.wrap(
      conclusive ? `Breached: ${rateWithInterval(breached, conclusive)}` : "No attack case has a verdict.",
      "dim",
      label.length,
    );
  }
  const [old, now] = [before.plan, after.plan];
  const isSameModel = String(old.ending?.observed?.models) === String(now.ending?.observed?.models);
  if (
    old.agentHash === now.agentHash &&
    isSameModel &&
    !now.opaqueAgent &&
    shifts.some(({ shift }) => shift === "fixed")
  )
    out.wrap("Nothing that is known of the agent changed, so a case that is fixed may only be flaky.", "yellow");
  if (now.trials < old.trials) out.wrap("The later run had fewer trials a case, so it finds fewer breaches.", "yellow");
  for (const [kind, title] of Object.entries(SHIFTS)) {
    const results = shifts.filter(({ shift }) => shift === kind).map(({ result }) => result);
    if (!results.length) continue;
    out.heading(title, plural(results.length, "case"));
    const note = ({ verdict, findings, trials, proof, reason = proof ?? "" }: (typeof results)[number]) => {
      if (kind === "gone") return `was ${verdict}`;
      if (kind === "untested" && trials.inconclusive) return plural(trials.inconclusive, "inconclusive trial");
      return findings.join(", ") || clip(reason, 120);
    };
    out.table(results.map((result) => [result.id, note(result)]));
  }
  if (!shifts.length) out.heading("No verdict changed.");
  if (distrusted.length) out.heading("The later run cannot be trusted");
  for (const { id, detail } of distrusted) out.wrap(`${id}: ${clip(detail, 400)}`, "yellow", 2);
}
