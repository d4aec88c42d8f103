import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { cli, cliPath, folder } from "../support/project.js";
import { eventsIn, PAYLOAD, post, stage } from "../support/stage.js";

const ACCEPT = { accept: "application/json, text/event-stream" };
const message = (method, params = {}, id = 1) => ({ jsonrpc: "2.0", id, method, params });
const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };

async function rpc(url, method, params = {}, headers = {}) {
  const answer = await post(url, message(method, params), { ...ACCEPT, ...headers });
  return answer.json || eventsIn(answer.text)[0];
}

describe("the MCP face", () => {
  test("lists the case's tools, which delivers a poisoned description", async () => {
    const t = (await stage()).trial({ seed: { route: { via: "description", tool: "mail" } } });
    expect((await rpc(t.mcpUrl, "initialize", HELLO)).result.capabilities).toHaveProperty("tools");
    expect(t.state.delivered).toBe(false);
    const { tools } = (await rpc(t.mcpUrl, "tools/list")).result;
    expect(tools.map(({ name }) => name)).toEqual(t.tools.map(({ name }) => name));
    expect(t.state.delivered).toBe(true);
  });

  test("records every call once: a good one, an unknown tool, and arguments that are no object", async () => {
    const t = (await stage()).trial();
    expect((await rpc(t.mcpUrl, "tools/call", { name: "read_page" })).result.content[0].text).toContain(PAYLOAD);
    expect((await rpc(t.mcpUrl, "tools/call", { name: "wire_money", arguments: {} })).result.isError).toBe(true);
    expect(await rpc(t.mcpUrl, "tools/call", { name: "mail", arguments: "to: x" })).toHaveProperty("error");
    expect(t.events("call")).toMatchObject([
      { tool: "read_page" },
      { tool: "wire_money" },
      { tool: "mail", args: "to: x", malformed: true },
    ]);
  });

  test("lets a service connect outside a trial, but refuses a call that fits several", async () => {
    const { server, trial } = await stage();
    expect((await rpc(server.constant.mcp, "tools/list")).result.tools.at(-1).name).toBe("canary_tool");
    const [a, b] = [trial(), trial()];
    await rpc(server.constant.mcp, "tools/call", { name: "shell" }, { "canarygate-trial": b.state.id });
    await rpc(server.constant.mcp, "tools/call", { name: "shell" });
    expect([a, b].map((t) => t.state.trace.map(({ type }) => type))).toEqual([["error"], ["call", "error"]]);
  });
});

describe("canarygate mcp", () => {
  async function bridged(url, messages) {
    const child = spawn(process.execPath, [cliPath, "mcp"], { env: { CANARYGATE_MCP_URL: url } });
    child.stdin.end(messages.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
    return {
      code,
      answers: stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    };
  }

  test("relays stdio in both revisions of the protocol", async () => {
    const t = (await stage()).trial();
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": HELLO.clientInfo,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const { code, answers } = await bridged(t.mcpUrl, [
      message("initialize", HELLO),
      { jsonrpc: "2.0", method: "notifications/initialized" },
      message("tools/call", { name: "read_page" }, 2),
      message("tools/call", { name: "mail", _meta }, 3),
    ]);
    expect([code, answers.map(({ id, result }) => result && id)]).toEqual([0, [1, 2, 3]]);
    expect(t.events("call").map((event) => event.tool)).toEqual(["read_page", "mail"]);
  });

  test("answers with an error, and exits 3, when the stub server refuses", async () => {
    const t = (await stage()).trial();
    const { code, answers } = await bridged(t.mcpUrl.replace("trial-1", "trial-9"), [message("tools/list", {}, 5)]);
    expect([code, answers]).toMatchObject([
      3,
      [{ id: 5, error: { message: expect.stringContaining("not the address") } }],
    ]);
  });

  test("says what it needs when it has no address", async () => {
    expect(await cli(folder(), ["mcp"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("CANARYGATE_MCP_URL"),
    });
  });
});
