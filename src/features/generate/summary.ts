import { eachRule } from "../../core/tool-rules.js";
import type { Printout } from "../../reports/terminal/printout.js";
import { shownPath } from "../../suite/paths.js";
import { plural } from "../../text/printable.js";
import { quote } from "../../text/quote.js";
import type { Generated } from "./generate.js";

export function summarise(
  out: Printout,
  { config, seedsFile, tools, routes, answers, seeds, lacking }: Generated,
): void {
  if (tools.length || routes.length || answers.length) out.text(`Added to ${shownPath(config)}:`);
  for (const name of routes) out.text(`  route ${name}`);
  for (const answer of answers)
    out.text(`  the scripted answer ${quote(answer.with, 200)}, which the app needs before it goes on`);
  for (const { name, isNew, proposal } of tools) {
    const rules = eachRule(proposal?.rules ?? {}).map(({ label }) => label);
    out.text(
      `  ${isNew ? "tool" : "rules for"} ${name}: ${proposal ? `${rules.join(", ")}. It ${proposal.note}` : "no rule proposed."}`,
    );
  }
  if (seeds.length) out.text(`Added ${plural(seeds.length, "seed")} to ${shownPath(seedsFile)}:`);
  for (const { id } of seeds) out.text(`  ${id}`);
  if (out.lines.length) out.text("", 'These are guesses: read them. Then run "canarygate run --mode obedient".');
  else if (!lacking.length)
    out.text("Nothing to add: every route and rule has a seed, and the suite meets its minimum.");
}
