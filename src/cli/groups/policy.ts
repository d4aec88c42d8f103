import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  {
    name: "policy",
    summary: "test the app's gateway against the suite's rules, with no model",
    load: () => import("../commands/policy.js"),
  },
];
