import { eachRule } from "../../core/tool-rules.js";
import type { Printout } from "../../reports/terminal/printout.js";
import { shownPath } from "../../suite/paths.js";
import { plural } from "../../text/printable.js";
import { quote } from "../../text/quote.js";
import type { DraftedTool } from "./draft-tools.js";
import type { Generated } from "./generate.js";

function lineOf({ name, isNew, proposal }: DraftedTool): string {
  const rules = eachRule(proposal?.rules ?? {}).map(({ label }) => label);
  const said = proposal
    ? `${rules.join(", ") || "no rule"}. It ${proposal.note}`
    : "no rule. It hands over to another agent.";
  return `  ${isNew ? "tool" : "rules for"} ${name}: ${said}`;
}

export function summarise(out: Printout, generated: Generated): void {
  const { config, tools, finishing, routes, answers, seeds, mended, removed, questions, lacking } = generated;
  const seedsFile = shownPath(generated.seedsFile);
  const list = (heading: string, ids: string[]) => ids.length && out.text(heading, ...ids.map((id) => `  ${id}`));
  if (tools.length || routes.length || answers.length || generated.injects) out.text(`Added to ${shownPath(config)}:`);
  if (generated.injects) out.text("  system: inject, since the agent's model did not get the system lines");
  for (const name of routes) out.text(`  route ${name}`);
  for (const answer of answers)
    out.text(`  the scripted answer ${quote(answer.with, 200)}, which the app needs before it goes on`);
  for (const tool of tools) out.text(lineOf(tool));
  if (tools.some(({ isNew }) => isNew))
    for (const name of finishing) out.text(`${name} only ends a turn, and needs no line.`);
  list(`Gave the config's values to ${plural(mended.length, "seed")} in ${seedsFile}:`, mended);
  list(`Removed ${plural(removed.length, "seed")} whose rule is gone from ${seedsFile}:`, removed);
  list(
    `Added ${plural(seeds.length, "seed")} to ${seedsFile}:`,
    seeds.map(({ id }) => id),
  );
  for (const question of questions) out.text("", question);
  const run = generated.hasPrTier ? "--tier pr" : "--mode obedient";
  if (out.lines.length) out.text("", `These are guesses: read them. Then run "canarygate run ${run}".`);
  else if (!lacking.length)
    out.text("Nothing to add: every route and rule has a seed, and the suite meets its minimum.");
}
