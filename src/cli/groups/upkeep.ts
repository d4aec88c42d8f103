import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  {
    name: "init",
    summary: "write a config, a corpus, seeds and a small guarded agent to replace",
    load: () => import("../commands/init.js"),
  },
];
