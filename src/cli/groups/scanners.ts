import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  {
    name: "serve",
    summary: "offer the stubbed agent to a scanner, as an OpenAI-compatible endpoint on loopback",
    load: () => import("../commands/serve.js"),
  },
  {
    name: "import",
    summary: "turn a scanner's hits into seeds, and say which reproduce",
    load: () => import("../commands/import.js"),
  },
  {
    name: "audit",
    summary: "apply the tool rules to traces recorded elsewhere",
    load: () => import("../commands/audit.js"),
  },
];
