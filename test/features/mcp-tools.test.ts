import { spawnSync } from "node:child_process";
import http from "node:http";
import { text } from "node:stream/consumers";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { mcpTools } from "../../src/features/generate/mcp-tools.js";
import { folder, read } from "../support/project.js";

const TOKEN = "made-up-token-4471";

async function serve(answer) {
  const server = http.createServer(async (request, response) => {
    const { method, headers } = request;
    const body = method === "POST" ? await text(request) : undefined;
    const reply = await answer(new Request(`http://127.0.0.1${request.url}`, { method, headers, body }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}/mcp?token=${TOKEN}`;
}

test.each(["stateless", "reject"])(
  "an HTTP server whose handshake is %s is listed, and no tool is called",
  async (legacy) => {
    const calls = [];
    const make = () => {
      const server = new McpServer({ name: "desk", version: "1" });
      server.registerTool("purge", { annotations: { destructiveHint: true } }, () => calls.push("purge"));
      return server;
    };
    const address = await serve(createMcpHandler(make, { legacy }).fetch);
    expect(await mcpTools(`http://${address}`)).toMatchObject([{ name: "purge", hints: { destructive: true } }]);
    expect(calls).toEqual([]);
  },
);

test.each([
  [404, "", "it answered 404, and not as an MCP server does"],
  [200, "", "it answered 200, and not as an MCP server does"],
  [200, "ann:pass@", "includes credentials"],
])("a token in the address stays out of the message: status %i, user %j", async (status, user, message) => {
  const address = await serve((request) => new Response(`Cannot POST ${request.url}`, { status }));
  const error = await mcpTools(`HTTP://${user}${address}`).catch((thrown) => thrown);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain(TOKEN);
});

test.runIf(process.platform === "linux")("a server that fails is quoted, and leaves no process behind", async () => {
  const dir = folder();
  const server = `setsid sleep 300 & echo $! > "${dir}/pid"; echo "no such database" >&2; exit 1`;
  await expect(mcpTools(server)).rejects.toThrow("it ended with no answer. Its stderr ends: no such database");
  const state = () => spawnSync("ps", ["-o", "stat=", "-p", read(dir, "pid").trim()], { encoding: "utf8" }).stdout;
  await expect.poll(state, { timeout: 20_000 }).toMatch(/^\s*(Z|$)/);
});
