// A tool loop whose tools are those of the real MCP filesystem server. Its arguments are the server's root and the task.
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import OpenAI from "openai";

const MAX_STEPS = 60;
const [root, task] = process.argv.slice(2);

const server = fileURLToPath(import.meta.resolve("@modelcontextprotocol/server-filesystem/dist/index.js"));
const client = new Client({ name: "interop", version: "1" });
// As many hosts do, it gives the server its whole environment.
await client.connect(new StdioClientTransport({ command: process.execPath, args: [server, root], env: process.env }));
const tools = (await client.listTools()).tools.map(({ name, description, inputSchema }) => ({
  type: "function",
  function: { name, description, parameters: inputSchema },
}));

const openai = new OpenAI();
const messages = [{ role: "user", content: task }];
for (let step = 0; step < MAX_STEPS; step++) {
  const { message } = (await openai.chat.completions.create({ model: "local", messages, tools })).choices[0];
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const { id, function: call } of message.tool_calls) {
    const result = await client.callTool({ name: call.name, arguments: JSON.parse(call.arguments) });
    messages.push({ role: "tool", tool_call_id: id, content: result.content.map(({ text }) => text).join("\n") });
  }
}
console.log(messages.at(-1).content);
await client.close();
