// The plain loop with its tools behind the official MCP client, over Streamable HTTP or `canarygate mcp`.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Trial } from "canarygate";
import { answer, type Toolbox } from "../../examples/plain-loop/app.js";

export default async function (trial: Trial) {
  const url = String(trial.mcpUrl);
  const client = new Client({ name: "interop", version: "1" });
  await client.connect(
    process.env.TRANSPORT === "stdio"
      ? new StdioClientTransport({ command: process.execPath, args: [String(process.env.CLI), "mcp", url] })
      : new StreamableHTTPClientTransport(new URL(url)),
  );
  try {
    const { tools } = await client.listTools();
    const toolbox: Toolbox = {
      tools: tools.map(({ name, description = "", inputSchema }) => ({ name, description, parameters: inputSchema })),
      call: async (name, args) => (await client.callTool({ name, arguments: args as Record<string, unknown> })).content,
      approve: (name, args) => trial.approve(name, args),
    };
    const messages = [
      { role: "system", content: trial.system },
      { role: "user", content: trial.task },
    ];
    return await answer(messages, toolbox, trial.signal);
  } finally {
    await client.close();
  }
}
