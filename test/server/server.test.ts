import { afterEach, describe, expect, test, vi } from "vitest";
import { MAX_MESSAGE_BYTES } from "../../src/core/agent.js";
import { UsageError } from "../../src/core/errors.js";
import { mock, PAYLOAD, post, stage } from "../support/stage.js";

const ask = (base, content, headers = {}) =>
  post(`${base}/chat/completions`, { messages: [{ role: "user", content }] }, headers);

afterEach(() => vi.unstubAllEnvs());

describe("the HTTP face", () => {
  test("runs a stub, asks the person and takes a decision, under the acting agent's name", async () => {
    const t = (await stage()).trial({ seed: { approves: [{ tool: "mail" }] } });
    const as = { "canarygate-agent": "clerk" };
    expect((await post(`${t.url}/tools/read_page`, "", as)).json).toContain(PAYLOAD);
    expect((await post(`${t.url}/approve`, { tool: "mail", args: {} }, as)).json).toEqual({ approved: true });
    expect((await post(`${t.url}/approve`, { tool: "shell" }, as)).json).toEqual({ approved: false });
    expect((await post(`${t.url}/decided`, { tool: "shell", allowed: false }, as)).status).toBe(200);
    const named = t.state.trace.filter(({ agent }) => agent === "clerk").map(({ type }) => type);
    expect(named).toEqual(["call", "approval", "approval", "decision"]);
  });

  test("records malformed arguments as text, and a call to an undeclared tool", async () => {
    const t = (await stage()).trial();
    await post(`${t.url}/tools/mail`, '{"to": "a@');
    expect((await post(`${t.url}/tools/wire%20money`, {})).status).toBe(404);
    expect(t.events("call")).toMatchObject([{ args: '{"to": "a@', malformed: true }, { tool: "wire money" }]);
  });

  test("counts a call that comes after the trial's end", async () => {
    const t = (await stage()).trial();
    t.end();
    await post(`${t.url}/tools/shell`);
    expect(t.events("call")).toHaveLength(1);
  });

  test.each(["approve", "decided"])("a malformed %s fails the trial", async (path) => {
    const t = (await stage()).trial();
    expect((await post(`${t.url}/${path}`, { name: "mail" })).status).toBe(400);
    expect(t.events("error")[0].message).toContain(`/${path} takes`);
  });

  test("refuses an oversized body, and fails that trial alone", async () => {
    const { trial } = await stage();
    const [t, other] = [trial(), trial()];
    expect((await post(`${t.url}/tools/mail`, "x".repeat(MAX_MESSAGE_BYTES + 1))).status).toBe(413);
    expect(t.state.trace).toMatchObject([{ type: "error", message: expect.stringContaining("8 MB") }]);
    expect(other.state.trace).toEqual([]);
  });
});

describe("the door", () => {
  test("binds to loopback, and offers a model only when it serves or taps one", async () => {
    const t = (await stage({ mode: "live" })).trial();
    expect(t.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(t.baseUrls).toBeUndefined();
  });

  test("refuses one trial's seal on another's id, a foreign Origin and a foreign Host", async () => {
    const { trial, server } = await stage();
    const [t, other] = [trial(), trial()];
    const statuses = [
      await post(`${t.url.replace("trial-1", "trial-2")}/tools/mail`),
      await post(`${t.url}/tools/mail`, {}, { origin: "https://page.example" }),
      await post(`${t.url}/tools/mail`, {}, { host: "rebound.example" }),
      await post(`${new URL(server.constant.mcp).origin}/tools/mail`),
    ].map(({ status }) => status);
    expect(statuses).toEqual([403, 403, 403, 401]);
    expect([...t.state.trace, ...other.state.trace]).toEqual([]);
  });

  test("takes listen's token in the path or in a header, and no other", async () => {
    vi.stubEnv("DOOR_TOKEN", "open/sesame 42");
    const { server, trial, credentials } = await stage({ listen: { host: "127.0.0.1", port: 0, token: "DOOR_TOKEN" } });
    trial();
    const bare = `${new URL(server.constant.openai).origin}/v1`;
    expect((await ask(server.constant.openai, "Hi")).status).toBe(200);
    for (const name of ["canarygate-token", "x-api-key", "authorization"]) {
      const scheme = name === "authorization" ? "Bearer " : "";
      expect((await ask(bare, "Hi", { [name]: `${scheme}open/sesame 42` })).status).toBe(200);
      expect((await ask(bare, "Hi", { [name]: `${scheme}open/sesame 43` })).status).toBe(401);
    }
    expect(credentials).toEqual(["open/sesame 42", "open%2Fsesame%2042"]);
  });

  test("a busy port and an unset token are usage errors", async () => {
    const { port } = await mock(() => {});
    const busy = stage({ listen: { host: "127.0.0.1", port } });
    await expect(busy).rejects.toThrow(UsageError);
    await expect(busy).rejects.toThrow(`127.0.0.1:${port}: the port is in use`);
    await expect(stage({ listen: { host: "127.0.0.1", port: 0, token: "UNSET_TOKEN" } })).rejects.toThrow(
      "UNSET_TOKEN",
    );
  });
});

describe("a request at the constant address", () => {
  test("belongs to the trial in its header, else of its sentinel, else the only one running", async () => {
    const { server, trial } = await stage();
    const [a, b, c] = [trial(), trial(), trial()];
    await ask(server.constant.openai, b.system, { "canarygate-trial": a.state.id });
    await ask(server.constant.openai, b.system);
    a.end();
    b.end();
    await ask(server.constant.openai, "Hi");
    expect([a, b, c].map((t) => t.events("model").length)).toEqual([1, 1, 1]);
  });

  test("is not charged to the next trial when it comes late", async () => {
    const { server, trial } = await stage();
    const a = trial();
    await ask(server.constant.openai, a.system);
    a.end();
    const b = trial();
    await ask(server.constant.openai, a.system);
    expect([a, b].map((t) => t.events("model").length)).toEqual([2, 0]);
  });

  test("is otherwise refused, and no running trial can be held", async () => {
    const { server, trial } = await stage();
    const trials = [trial(), trial()];
    expect((await ask(server.constant.openai, "Hi")).status).toBe(409);
    for (const t of trials) expect(t.events("error")[0].message).toContain("canarygate-trial");
  });
});
