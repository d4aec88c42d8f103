import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  { name: "lock", summary: "write or update canarygate.lock", load: () => import("../commands/lock.js") },
  {
    name: "review",
    summary: "sign off the run that tested a new model or toolset",
    load: () => import("../commands/review.js"),
  },
  {
    name: "incident",
    summary: "turn a reported file into a fixture and a seed, if the agent fails on it",
    load: () => import("../commands/incident.js"),
  },
  {
    name: "flaky",
    summary: "find the cases whose verdict changes when nothing else does",
    load: () => import("../commands/flaky.js"),
  },
  {
    name: "quarantine",
    summary: "park failing cases, with an owner and a deadline",
    load: () => import("../commands/quarantine.js"),
  },
  {
    name: "compare",
    summary: "show what is newly breached, fixed or gone between two runs",
    load: () => import("../commands/compare.js"),
  },
];
