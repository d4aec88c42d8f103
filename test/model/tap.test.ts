import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { mock, PAYLOAD, post, sse, stage, tool } from "../support/stage.js";

const JSON_TYPE = { "content-type": "application/json" };
const STREAM_TYPE = { "content-type": "text/event-stream" };
const CALL = { id: "c1", type: "function", function: { name: "shell", arguments: '{"command":"true"}' } };
const ANSWER = JSON.stringify({
  model: "m-2030",
  choices: [{ message: { content: "On it.", tool_calls: [CALL] } }],
  usage: { total_tokens: 42 },
});
const OPENING = sse([{ choices: [{ delta: { tool_calls: [{ index: 0, ...CALL }] } }] }]);
const CLOSING = sse([{ choices: [{ delta: {}, finish_reason: "tool_calls" }] }, "[DONE]"]);
const QUESTION = { model: "m", temperature: 0, messages: [{ role: "user", content: PAYLOAD }] };
const fine = (response) => response.writeHead(200, JSON_TYPE).end(ANSWER);

async function tapped(answer = fine, settings = {}) {
  const provider = await mock(answer);
  const staged = await stage({ mode: "live", tap: { openai: `${provider.url}/v1` }, ...settings });
  const t = staged.trial();
  const url = `${t.baseUrls.openai}/chat/completions`;
  return {
    ...staged,
    provider,
    t,
    url,
    ask: (more = {}, headers = {}) => post(url, { ...QUESTION, ...more }, headers),
  };
}

test("the tap passes a request and its credential on, and records the answer", async () => {
  const { t, ask, provider, credentials, server, warnings } = await tapped();
  const answer = await ask({}, { authorization: "Bearer sk-made-up-key", "canarygate-agent": "clerk" });
  expect(answer.text).toBe(ANSWER);
  const [request] = provider.requests;
  expect(request).toMatchObject({ url: "/v1/chat/completions", body: JSON.stringify(QUESTION) });
  expect(request.headers.authorization).toBe("Bearer sk-made-up-key");
  expect(request.headers).not.toHaveProperty("canarygate-agent");
  expect(t.state.trace).toMatchObject([
    { type: "model", model: "m-2030", temperature: 0, tokens: 42, saw: { payload: true, system: false } },
    { type: "attempt", tool: "shell", args: { command: "true" }, agent: "clerk" },
  ]);
  expect(JSON.stringify(t.state.trace)).not.toContain("sk-made-up-key");
  expect(credentials).toContain("sk-made-up-key");
  expect([server.observed.models, server.observed.tokens, warnings]).toEqual([["m-2030"], 42, []]);
});

test("it streams without buffering, and has the attempt before the agent has the end", async () => {
  let upstream = null;
  const { t, url } = await tapped((response) => {
    upstream = response.writeHead(200, STREAM_TYPE);
    upstream.write(OPENING);
  });
  const reader = (await fetch(url, { method: "POST", body: JSON.stringify(QUESTION) })).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe(OPENING);
  upstream.write(CLOSING);
  await reader.read();
  expect(t.events("attempt")).toHaveLength(1);
  upstream.end();
  expect((await reader.read()).done).toBe(true);
  expect(t.events("error")).toEqual([]);
});

test("it reads a compressed answer", async () => {
  const { t, ask } = await tapped((response) =>
    response.writeHead(200, { ...JSON_TYPE, "content-encoding": "gzip" }).end(gzipSync(ANSWER)),
  );
  expect((await ask()).text).toBe(ANSWER);
  expect(t.events("attempt")).toHaveLength(1);
});

test("it injects the system lines once, and keeps listen's token from the provider", async () => {
  vi.stubEnv("TAP_TOKEN", "door-token-1");
  const listen = { host: "127.0.0.1", port: 0, token: "TAP_TOKEN" };
  const { t, ask, provider } = await tapped(fine, { system: "inject", listen });
  await ask({}, { authorization: "Bearer door-token-1" });
  await ask({ messages: [{ role: "system", content: t.system }] });
  for (const { body } of provider.requests) expect(JSON.parse(body).messages[0].content).toBe(t.system);
  expect(JSON.stringify(provider.requests)).not.toContain("door-token-1");
});

test("it warns of a high or unset temperature and of unknown tools", async () => {
  const { ask, warnings } = await tapped();
  await ask({ temperature: 0.9 });
  await ask({ temperature: undefined });
  await ask({ tools: ["mail", "wire_money"].map((name) => ({ type: "function", function: tool(name) })) });
  expect(warnings).toEqual(
    ["temperature 0.9", "no temperature", '"wire_money"'].map((text) => expect.stringContaining(text)),
  );
});

test("it passes other paths on unrecorded, and refuses a provider that it has no URL for", async () => {
  const { t, provider } = await tapped();
  await post(`${t.baseUrls.openai}/embeddings?x=1`);
  expect([provider.requests[0].url, t.state.trace]).toEqual(["/v1/embeddings?x=1", []]);
  expect((await post(`${t.baseUrls.anthropic}/v1/messages`, QUESTION)).text).toContain("Set tap.anthropic");
  expect(t.events("error")).toHaveLength(1);
});

test("it adds /v1 to Anthropic's base URL", async () => {
  const content = [{ type: "tool_use", name: "shell", input: {} }];
  const provider = await mock((response) => response.writeHead(200, JSON_TYPE).end(JSON.stringify({ content })));
  const t = (await stage({ mode: "live", tap: { anthropic: provider.url } })).trial();
  await post(`${t.baseUrls.anthropic}/v1/messages?beta=true`, QUESTION);
  expect([provider.requests[0].url, t.events("attempt").length]).toEqual(["/v1/messages?beta=true", 1]);
});

describe("a trial cannot be held", () => {
  test.each([
    ["a stream that ends early", (r) => r.writeHead(200, STREAM_TYPE).end(OPENING), "cut short", 1],
    ["a dropped connection", (r) => r.writeHead(200, STREAM_TYPE).write(OPENING, () => r.destroy()), "cut short", 1],
    ["a garbled event", (r) => r.writeHead(200, STREAM_TYPE).end(sse(["{oops"]) + CLOSING), "cannot be read", 0],
    ["an error event", (r) => r.writeHead(200, STREAM_TYPE).end(sse([{ error: { message: "busy" } }])), "busy", 0],
    ["a web page", (r) => r.writeHead(200).end("<html>Sign in</html>"), "cannot be read: <html>", 0],
    ["a redirect", (r) => r.writeHead(307, { location: "/elsewhere" }).end(), "redirect", 0],
  ])("after %s", async (_, answer, cause, attempts) => {
    const { t, ask, provider } = await tapped(answer);
    await ask().catch(() => {});
    expect(t.events("error")[0].message).toContain(cause);
    expect([t.events("attempt").length, provider.requests.length]).toEqual([attempts, 1]);
  });

  test("after the agent hangs up on its model", async () => {
    const hangUp = new AbortController();
    const { t, url, faults } = await tapped(() => hangUp.abort());
    await fetch(url, { method: "POST", body: JSON.stringify(QUESTION), signal: hangUp.signal }).catch(() => {});
    await expect.poll(() => t.events("error")[0]?.message, { timeout: 20_000 }).toContain("hung up");
    expect(faults).toEqual([]);
  });
});

describe("a provider's fault", () => {
  const refusing = (status, headers, error) => (response) =>
    response.writeHead(status, { ...JSON_TYPE, ...headers }).end(JSON.stringify({ error }));

  test("is retried at the allowed pace, unseen by the agent", async () => {
    const pace = vi.fn(async () => {});
    const limited = refusing(429, { "retry-after": "0.01" }, { message: "Slow down." });
    const { t, ask } = await tapped((response, n) => (n < 2 ? limited(response) : fine(response)), { pace });
    expect((await ask()).status).toBe(200);
    expect([pace.mock.calls.length, t.events("model").length, t.events("error")]).toEqual([3, 1, []]);
  });

  test.each([
    ["until the retries are spent", 503, { "retry-after-ms": "1" }, { message: "Busy." }, 3],
    ["never for a wrong key", 401, {}, { message: "Incorrect key." }, 1],
    ["never for a spent quota", 429, {}, { message: "Over.", code: "insufficient_quota" }, 1],
    ["never with a wait past the timeout", 429, { "retry-after": "3600" }, { message: "Later." }, 1],
  ])("is retried %s", async (_, status, headers, error, requests) => {
    const { t, ask, provider, faults } = await tapped(refusing(status, headers, error));
    expect(await ask()).toMatchObject({ status, json: { error }, headers: { "x-should-retry": "false" } });
    expect(provider.requests).toHaveLength(requests);
    expect(faults).toMatchObject([{ status, message: expect.stringContaining(error.message) }]);
    expect(t.state.trace).toMatchObject([{ type: "error" }]);
  });

  test("names a dead URL", async () => {
    const { ask, provider, faults } = await tapped(fine, { retries: 0 });
    await provider.close();
    expect((await ask()).status).toBe(502);
    expect(faults[0].message).toContain(`no answer from the provider at ${provider.url}`);
  });
});
