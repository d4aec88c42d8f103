import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  {
    name: "mcp",
    summary: "Offer a running trial's stubs on stdio, for MCP clients that only launch commands",
    load: () => import("../commands/mcp.js"),
  },
];
