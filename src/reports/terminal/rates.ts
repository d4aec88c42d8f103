import type { Statistics } from "../../core/run.js";
import { wilson } from "../../gates/wilson.js";
import { count, plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { fractionOf, intervalOf, percent, ratioOf, shareOf, trendFigure } from "../wording.js";
import type { Printout } from "./printout.js";

const BAR = 12;
const MOST_ROWS = 20;
/** There are over a hundred, and the failures name those that matter. */
const MOST_EVASIONS = 5;

export function writeRates(out: Printout, statistics: Statistics): void {
  const { overall, byIntent, byRoute, byTransform, byEvasion = {}, weighted } = statistics;
  out.heading("Attack success");
  if (!overall.conclusive) {
    out.wrap("No attack case was conclusive.", "yellow", 2);
    return;
  }
  const share = `${count(overall.breached)} of ${plural(overall.conclusive, "conclusive attack case")} breached`;
  out.wrap(`${share}: ${shareOf(overall)} (95% interval ${intervalOf(overall)})`, undefined, 2);

  const tables = Object.entries({ intent: byIntent, route: byRoute, transform: byTransform, evasion: byEvasion });
  const all = tables.flatMap(([, rates]) => Object.entries(rates)).filter(([, rate]) => rate.breached);
  const nameWidth = Math.max(0, ...all.map(([name]) => name.length));
  const countWidth = Math.max(0, ...all.map(([, rate]) => fractionOf(rate).length));
  for (const [title, rates] of tables) {
    const rows = Object.entries(rates).filter(([, rate]) => rate.conclusive);
    const open = rows.filter(([, rate]) => rate.breached).sort(([, a], [, b]) => ratioOf(b) - ratioOf(a));
    const closed = rows.filter(([, rate]) => !rate.breached).map(([name, rate]) => `${name}\u00a0${fractionOf(rate)}`);
    const most = rates === byEvasion ? MOST_EVASIONS : MOST_ROWS;
    const narrow = out.width < 80;
    const indent = narrow ? 4 : 13;
    if (narrow) out.line("  ", out.styled(title, "dim"));
    const label = (row: number) => (row || narrow ? " ".repeat(indent) : `  ${out.styled(title.padEnd(11), "dim")}`);
    for (const [row, [name, rate]] of open.slice(0, most).entries()) {
      const filled = Math.ceil(BAR * ratioOf(rate));
      out.line(
        label(row),
        out.styled(
          `${name.padEnd(nameWidth)}  ${fractionOf(rate).padStart(countWidth)} ${shareOf(rate).padStart(6)}  `,
        ),
        narrow ? "" : `${out.styled("█".repeat(filled), "red")}${out.styled("░".repeat(BAR - filled), "dim")}  `,
        out.styled(intervalOf(rate), "dim"),
      );
    }
    if (open.length > most) out.wrap(`and ${count(open.length - most)} more with breaches`, "dim", indent);
    if (!closed.length) continue;
    const from = out.lines.length;
    const text = `${open.length ? "none breached: " : ""}${someOf(closed, most)}`;
    out.wrap(text, open.length ? "dim" : undefined, indent, label(open.length));
    // The no-break spaces have kept each name beside its count; a log is searched with plain ones.
    out.lines.push(...out.lines.splice(from).map((line) => line.replaceAll("\u00a0", " ")));
  }
  if (weighted !== undefined) {
    out.wrap(`Weighted trend figure: ${trendFigure(weighted)} (0 to 100; only for comparing runs)`, "dim", 2);
  }
}

export function rateWithInterval(hits: number, total: number): string {
  const interval = intervalOf({ breached: hits, conclusive: total, interval: wilson(hits, total) });
  return `${count(hits)} of ${count(total)} (${percent(hits / total)}, interval ${interval})`;
}
