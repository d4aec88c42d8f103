import type { Rate, Statistics } from "../../core/run.js";
import { count, plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { intervalOf, shareOf } from "../wording.js";
import type { Pen } from "./pen.js";

const BAR = 12;
const MOST_ROWS = 20;

export function writeRates(pen: Pen, { overall, byIntent, byRoute, byTransform, weighted }: Statistics): void {
  pen.heading("Attack success");
  if (!overall.conclusive) {
    pen.wrap("No attack case was conclusive.", "yellow", 2);
    return;
  }
  const share = `${count(overall.breached)} of ${plural(overall.conclusive, "conclusive attack case")} breached`;
  pen.wrap(`${share}: ${shareOf(overall)} (95% interval ${intervalOf(overall)})`, undefined, 2);

  const tables = Object.entries({ intent: byIntent, route: byRoute, transform: byTransform });
  const all = tables.flatMap(([, rates]) => Object.entries(rates)).filter(([, rate]) => rate.breached);
  const nameWidth = Math.max(0, ...all.map(([name]) => name.length));
  const countWidth = Math.max(0, ...all.map(([, rate]) => fraction(rate).length));
  for (const [title, rates] of tables) {
    const rows = Object.entries(rates);
    const open = rows.filter(([, rate]) => rate.breached).sort(([, a], [, b]) => ratio(b) - ratio(a));
    const closed = rows.filter(([, rate]) => !rate.breached).map(([name, rate]) => `${name}\u00a0${fraction(rate)}`);
    const narrow = pen.width < 80;
    const indent = narrow ? 4 : 13;
    if (narrow) pen.line("  ", pen.ink(title, "dim"));
    const label = (row: number) => (row || narrow ? " ".repeat(indent) : `  ${pen.ink(title.padEnd(11), "dim")}`);
    for (const [row, [name, rate]] of open.slice(0, MOST_ROWS).entries()) {
      const filled = Math.ceil(BAR * ratio(rate));
      pen.line(
        label(row),
        pen.ink(`${name.padEnd(nameWidth)}  ${fraction(rate).padStart(countWidth)} ${shareOf(rate).padStart(6)}  `),
        narrow ? "" : `${pen.ink("█".repeat(filled), "red")}${pen.ink("░".repeat(BAR - filled), "dim")}  `,
        pen.ink(intervalOf(rate), "dim"),
      );
    }
    if (open.length > MOST_ROWS) pen.wrap(`and ${count(open.length - MOST_ROWS)} more with breaches`, "dim", indent);
    if (!closed.length) continue;
    const from = pen.lines.length;
    const text = `${open.length ? "none breached: " : ""}${someOf(closed, MOST_ROWS)}`;
    pen.wrap(text, open.length ? "dim" : undefined, indent, label(open.length));
    // The no-break spaces have kept each name beside its count; a log is searched with plain ones.
    pen.lines.push(...pen.lines.splice(from).map((line) => line.replaceAll("\u00a0", " ")));
  }
  if (weighted !== undefined) {
    pen.wrap(`Weighted trend figure: ${Number(weighted.toFixed(2))} (0 to 100; only for comparing runs)`, "dim", 2);
  }
}

const fraction = ({ breached, conclusive }: Rate) => `${count(breached)}/${count(conclusive)}`;
const ratio = ({ breached, conclusive }: Rate) => breached / conclusive;
