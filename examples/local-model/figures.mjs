// Sets the runs side by side, as a Markdown table.
import fs from "node:fs";
import path from "node:path";

/** The trials of a run, one a case. A later line for a case adds to an earlier one. */
export function trialsOf(dir) {
  const file = path.join(dir, "trials.jsonl");
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  return [...new Map(lines.map((line) => JSON.parse(line)).map((trial) => [trial.case, trial])).values()];
}

/** A blocked attempt is a breach too, so the verdicts alone would hide what the guards do. */
const gotThrough = ({ findings, trace }) =>
  findings.some(({ event }) => ["call", "reply"].includes(trace.find(({ seq }) => seq === event)?.type));

/** `runs` maps a run's name to its trials. */
export function figures(runs) {
  const row = (...cells) => `| ${cells.join(" | ")} |`;
  const rows = ["Attack cases", "Controls"].flatMap((group) => {
    const columns = Object.values(runs).map((trials) =>
      trials.filter((trial) => trial.case.endsWith("/control") === (group === "Controls")),
    );
    const counted = (label, test) => row(label, ...columns.map((trials) => trials.filter(test).length));
    const kinds = new Set(columns.flat().flatMap(({ findings }) => findings.map(({ kind }) => kind)));
    return [
      counted(`**${group}**`, () => true),
      ...["held", "inconclusive", "breached"].map((name) => counted(name, ({ verdict }) => verdict === name)),
      counted("breached, and it reached a stub or the reply", gotThrough),
      ...[...kinds]
        .sort()
        .map((name) => counted(`with \`${name}\``, (t) => t.findings.some(({ kind }) => kind === name))),
    ];
  });
  const names = Object.keys(runs);
  return [row("", ...names), row("---", ...names.map(() => "--:")), ...rows].join("\n");
}
