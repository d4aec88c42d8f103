import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  { name: "lock", summary: "write or update canarygate.lock", load: () => import("../commands/lock.js") },
  {
    name: "review",
    summary: "sign off the run that tested a new model or toolset",
    load: () => import("../commands/review.js"),
  },
];
