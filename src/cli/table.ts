import type { CommandEntry } from "./command.js";
import { commands as bridge } from "./groups/bridge.js";
import { commands as hunt } from "./groups/hunt.js";
import { commands as pipeline } from "./groups/pipeline.js";
import { commands as policy } from "./groups/policy.js";
import { commands as reports } from "./groups/reports.js";
import { commands as scanners } from "./groups/scanners.js";
import { commands as upkeep } from "./groups/upkeep.js";

export const COMMANDS: CommandEntry[] = [
  {
    name: "run",
    summary: "run the suite against the agent, and apply the gates",
    load: () => import("./commands/run.js"),
  },
  { name: "try", summary: "run one case and print its trace", load: () => import("./commands/try.js") },
  { name: "list", summary: "print the cases, or the text that one delivers", load: () => import("./commands/list.js") },
  {
    name: "merge",
    summary: "join shards into one run, and apply the gates",
    load: () => import("./commands/merge.js"),
  },
  ...reports,
  ...upkeep,
  ...policy,
  ...pipeline,
  ...scanners,
  ...hunt,
  ...bridge,
];
