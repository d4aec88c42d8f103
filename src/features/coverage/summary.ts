import type { Suite } from "../../core/suite.js";
import { titleOf, unusedTags } from "../../core/taxonomies.js";
import type { Printout } from "../../reports/terminal/printout.js";
import { plural } from "../../text/printable.js";
import type { Counts, Row } from "./count.js";
import type { Sightings } from "./watch.js";

const WIDEST_NAME = 56;

function gatewayAnswer(out: Printout, suite: Suite, { gateway, called, bypassing }: Sightings): void {
  out.heading("Does any call skip the gateway?");
  const line = (text: string, style?: "red") => out.wrap(text, style, 2);
  if (!gateway) line('Unknown. Report each decision with trial.decided, and set "gateway: true".');
  else if (!called.size) line("Unknown: no call reached a stub.");
  else {
    for (const [tool, id] of bypassing)
      line(`Yes: ${tool} ran with no decision that allowed it, as in ${id}. A run fails on this.`, "red");
    if (!bypassing.size)
      line(`No: each call that reached a stub (${plural(called.size, "tool")}) had its own decision.`);
    const unseen = Object.keys(suite.tools).filter((name) => !called.has(name));
    if (unseen.length) line(`No call reached: ${unseen.join(", ")}.`);
  }
}

function toolsAnswer(out: Printout, suite: Suite, { run, trials, offered, failure }: Sightings): void {
  out.heading(
    "The agent's tools",
    `${plural(trials, "trial")} ${run ? `in ${run}` : "under the scripted obedient model"}`,
  );
  const line = (text: string, style?: "yellow") => out.wrap(text, style, 2);
  if (offered) {
    const absent = Object.keys(suite.tools).filter((name) => !offered.includes(name));
    line(`It offers ${plural(offered.length, "tool")}.${absent.length ? ` Not offered: ${absent.join(", ")}.` : ""}`);
  } else if (failure) line(`Not seen, since the agent failed: ${failure}`, "yellow");
  else line("Only its calls were seen, not what it offers: the harness saw no model request.", "yellow");
}

export function summarise(
  out: Printout,
  suite: Suite,
  counts: Counts,
  sightings: Sightings,
  gaps: readonly string[],
): void {
  const { total, routes, intents, tools, rules } = counts;
  const tags = counts.tags.map((row) => ({ ...row, name: `${row.name} ${titleOf(row.name) ?? ""}` }));
  const tables: [string, Row[]][] = Object.entries({
    Route: routes,
    Intent: intents,
    "Tool of the deed": tools,
    Rule: rules,
    Tag: tags,
  });
  const names = tables.flatMap(([title, rows]) => [title, ...rows.map(({ name }) => name)]);
  const width = Math.min(Math.max(...names.map(({ length }) => length)), WIDEST_NAME);
  const columns = (seeds: unknown, cases: unknown) => `${String(seeds).padStart(7)}${String(cases).padStart(7)}`;

  out.line(out.styled("Coverage", "bold"), `  ${plural(total.seeds, "seed")}, ${plural(total.cases, "attack case")}`);
  for (const [title, rows] of tables.filter(([, rows]) => rows.length)) {
    out.line();
    out.line(out.styled(title.padEnd(width + 2), "bold"), out.styled(columns("seeds", "cases"), "dim"));
    for (const { name, seeds, cases } of rows)
      out.line("  ", out.styled(name.padEnd(width) + columns(seeds, cases), seeds ? undefined : "dim"));
  }
  out.heading("Unused tags", "never a failure");
  for (const [list, unused] of unusedTags(counts.tags.map(({ name }) => name)))
    out.wrap(`${list}: ${unused.join(", ") || "none"}`, undefined, 2);
  toolsAnswer(out, suite, sightings);
  gatewayAnswer(out, suite, sightings);

  if (gaps.length) out.heading("Gaps");
  for (const gap of gaps) out.wrap(gap, undefined, 4, out.styled("  ✗ ", "red"));
  out.line();
  const mends = [
    sightings.missing.size && "Stub each tool.",
    gaps.length > sightings.missing.size && 'Write seeds, or run "canarygate generate".',
  ];
  if (gaps.length) out.wrap([`Failed: ${plural(gaps.length, "gap")}.`, ...mends].filter(Boolean).join(" "), "red");
  else if (sightings.failure)
    out.wrap(
      "Nothing is known of the agent's tools. Get it to run with --mode obedient, or name a tapped run.",
      "yellow",
    );
  else {
    const known = sightings.offered ? "offers" : "called";
    out.wrap(
      `Passed. Every route and rule has a seed, and the suite knows each tool that the agent ${known}.`,
      "green",
    );
  }
}
