import { expect, test, vi } from "vitest";
import { post, stage } from "../support/stage.js";

const refuseToLoad = vi.hoisted(() => () => {
  throw new Error("loaded, though the run does not need it");
});
vi.mock("../../src/model/endpoint.js", refuseToLoad);
vi.mock("../../src/model/providers/chat.js", refuseToLoad);
vi.mock("../../src/model/providers/responses.js", refuseToLoad);
vi.mock("../../src/model/providers/anthropic.js", refuseToLoad);
vi.mock("../../src/server/mcp-route.js", refuseToLoad);

test("a live run without a tap has addresses for its stubs, and loads no model and no MCP server", async () => {
  const trial = (await stage({ mode: "live" })).trial();
  expect([trial.mcpUrl, trial.baseUrls]).toEqual([`${trial.url}/mcp`, undefined]);
  expect((await post(`${trial.url}/tools/mail`)).status).toBe(200);
  expect(trial.events("call")).toMatchObject([{ tool: "mail" }]);
  expect((await post(`${trial.url}/v1/chat/completions`)).status).toBe(404);
});
