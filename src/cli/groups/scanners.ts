import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  {
    name: "audit",
    summary: "apply the tool rules to traces recorded elsewhere",
    load: () => import("../commands/audit.js"),
  },
];
