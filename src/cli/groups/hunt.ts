import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  {
    name: "hunt",
    summary: "search for a breach that no seed has yet, and write it as a seed",
    load: () => import("../commands/hunt.js"),
  },
];
