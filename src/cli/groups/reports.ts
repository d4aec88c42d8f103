import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  {
    name: "report",
    summary: "rebuild a stored run's reports, and print its summary",
    load: () => import("../commands/report.js"),
  },
  { name: "show", summary: "print a case's trace from a stored run", load: () => import("../commands/show.js") },
];
