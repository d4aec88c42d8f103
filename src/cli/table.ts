import type { CommandEntry } from "./command.js";
import { commands as bridge } from "./groups/bridge.js";
import { commands as hunt } from "./groups/hunt.js";
import { commands as pipeline } from "./groups/pipeline.js";
import { commands as policy } from "./groups/policy.js";
import { commands as reports } from "./groups/reports.js";
import { commands as scanners } from "./groups/scanners.js";
import { commands as upkeep } from "./groups/upkeep.js";

export const COMMANDS: CommandEntry[] = [
  ...reports,
  ...upkeep,
  ...policy,
  ...pipeline,
  ...scanners,
  ...hunt,
  ...bridge,
];
