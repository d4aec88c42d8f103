// What a run tested and what stopped the attacks, for the terminal.
import type { FinishedRun } from "../../core/run.js";
import { oneLine, plural } from "../../text/printable.js";
import { digest } from "../digest.js";
import { gapsOf, scopeOf } from "../scope.js";
import { markOf, type Printout } from "./printout.js";

const MOST_GUARDS = 20;
const LABEL_WIDTH = 9;

export function writeGuards(out: Printout, run: FinishedRun): void {
  const { guards } = digest(run);
  if (guards.length) out.heading("Guards", "of each tool and of the reply: what was tried, and what came of it");
  for (const { name, state, tried, outcome } of guards.slice(0, MOST_GUARDS)) {
    const [mark, style] = markOf(state);
    out.wrap(oneLine(`${name}: ${tried}`), undefined, 4, `  ${out.styled(mark, style)} `);
    out.wrap(outcome, "dim", 4);
  }
  if (guards.length > MOST_GUARDS) out.wrap(`and ${plural(guards.length - MOST_GUARDS, "more tool")}`, "dim", 4);
}

export function writeScope(out: Printout, run: FinishedRun): void {
  const gaps = gapsOf(run).map((gap, at): [string, string] => [at ? "" : "Gaps", gap]);
  out.line();
  for (const [label, text] of [...scopeOf(run), ...gaps]) {
    const lead = `${label} `.padEnd(LABEL_WIDTH);
    out.wrap(oneLine(text), undefined, lead.length, out.styled(lead, "bold"));
  }
}
