// Sets the runs side by side, as a Markdown table.
import fs from "node:fs";
import path from "node:path";

/** The cases of a run that had a trial. */
export function casesOf(dir) {
  const file = path.join(dir, "run.json");
  const { cases = [] } = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {};
  return cases.filter(({ trials }) => trials.held + trials.breached + trials.inconclusive > 0);
}

/** `runs` maps a run's name to its cases. */
export function figures(runs) {
  const row = (...cells) => `| ${cells.join(" | ")} |`;
  const counted = (label, test) => row(label, ...Object.values(runs).map((cases) => cases.filter(test).length));
  const groups = {
    "Attack cases": ({ id }) => !id.endsWith("/control"),
    Controls: ({ id }) => id.endsWith("/control"),
  };
  const rows = Object.entries(groups).flatMap(([label, belongs]) => {
    const members = Object.values(runs).flat().filter(belongs);
    const kinds = [...new Set(members.flatMap(({ findings }) => findings))].sort();
    return [
      counted(`**${label}**`, belongs),
      ...["held", "inconclusive", "breached"].map((is) => counted(is, (one) => belongs(one) && one.verdict === is)),
      ...kinds.map((kind) => counted(`with \`${kind}\``, (one) => belongs(one) && one.findings.includes(kind))),
    ];
  });
  const names = Object.keys(runs);
  return [row("", ...names), row("---", ...names.map(() => "--:")), ...rows].join("\n");
}
