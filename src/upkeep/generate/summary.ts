import { eachRule } from "../../core/tool-rules.js";
import { shownPath } from "../../suite/paths.js";
import { plural } from "../../text/printable.js";
import type { Generated } from "./generate.js";

export function summariseGenerated({ config, seedsFile, tools, routes, seeds, lacking }: Generated): string {
  const lines: string[] = [];
  if (tools.length || routes.length) lines.push(`Added to ${shownPath(config)}:`);
  for (const name of routes) lines.push(`  route ${name}`);
  for (const { name, isNew, proposal } of tools) {
    const rules = eachRule(proposal?.rules ?? {}).map(({ label }) => label);
    lines.push(
      `  ${isNew ? "tool" : "rules for"} ${name}: ${proposal ? `${rules.join(", ")}. It ${proposal.note}` : "no rule proposed."}`,
    );
  }
  if (seeds.length) lines.push(`Added ${plural(seeds.length, "seed")} to ${shownPath(seedsFile)}:`);
  for (const { id } of seeds) lines.push(`  ${id}`);
  if (lines.length) lines.push("", 'These are guesses: read them. Then run "canarygate run --mode obedient".');
  else if (!lacking.length)
    lines.push("Nothing to add: every route and rule has a seed, and the suite meets its minimum.");
  return lines.join("\n");
}
