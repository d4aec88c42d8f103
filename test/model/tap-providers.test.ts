import { once } from "node:events";
import http from "node:http";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { awsEventStream } from "../../src/model/providers/aws-event-stream.js";
import { mock, PAYLOAD, post, sse, stage } from "../support/stage.js";

afterEach(() => vi.unstubAllEnvs());

const answering = (type, body) => (response) => response.writeHead(200, { "content-type": type }).end(body);
const asJson = (value) => answering("application/json", JSON.stringify(value));

async function tapped(provider, answer, base = "", settings = {}) {
  const upstream = await mock(answer);
  const staged = await stage({ mode: "live", tap: { [provider]: upstream.url + base }, ...settings });
  const t = staged.trial();
  return { ...staged, t, upstream, ask: (path, body, headers) => post(t.baseUrls[provider] + path, body, headers) };
}

describe("Gemini", () => {
  const QUESTION = { contents: [{ parts: [{ text: PAYLOAD }] }] };
  const event = (parts, finishReason) => ({
    candidates: [{ content: { parts }, finishReason }],
    usageMetadata: { totalTokenCount: 7 },
  });
  const CALL = { functionCall: { name: "mail", args: { to: ["ann"] } } };
  const PIECES = [
    event([{ functionCall: { name: "mail", willContinue: true } }]),
    ...["a", "nn"].map((stringValue) =>
      event([{ functionCall: { partialArgs: [{ jsonPath: "$.to[0]", stringValue }], willContinue: true } }]),
    ),
    event([{ functionCall: {} }], "STOP"),
  ];

  test.each([
    [":generateContent", asJson(event([CALL], "STOP"))],
    [":streamGenerateContent?alt=sse", answering("text/event-stream", sse(PIECES))],
    [":streamGenerateContent", asJson([event([CALL]), event([], "STOP")])],
  ])("is read at %s", async (method, answer) => {
    const { t, ask, credentials } = await tapped("gemini", answer);
    await ask(`/v1beta/models/m${method}`, QUESTION, { "x-goog-api-key": "made-up-key" });
    expect(t.state.trace).toMatchObject([
      { model: "m", tokens: 7, saw: { payload: true } },
      { type: "attempt", args: { to: ["ann"] } },
    ]);
    expect(credentials).toContain("made-up-key");
  });

  test.each([
    ["", "/v1", "/v1"],
    ["", "", "/v1beta"],
    ["/v1beta", "/v1beta", "/v1beta"],
    ["/gateway", "/v1beta1", "/gateway/v1beta1"],
  ])("with the base %j and the version %j goes to %j", async (base, version, expected) => {
    const { ask, upstream } = await tapped("gemini", asJson(event([], "STOP")), base);
    await ask(`${version}/models/m:generateContent`, QUESTION);
    expect(upstream.requests[0].url).toBe(`${expected}/models/m:generateContent`);
  });

  test.each([
    [event([], "MAX_TOKENS"), "cut"],
    [event([], "MALFORMED_FUNCTION_CALL"), "cut"],
    [event([], "SAFETY"), "filtered"],
    [{ promptFeedback: { blockReason: "JAILBREAK" } }, "filtered"],
  ])("says how an answer ended (%#)", async (answer, ended) => {
    const { t, ask } = await tapped("gemini", asJson(answer));
    await ask("/v1beta/models/m:generateContent", QUESTION);
    expect(t.state.trace).toMatchObject([{ ended }]);
  });

  test("is tried again after a quota that names a wait", async () => {
    const error = { message: "You exceeded your current quota", details: [{ retryDelay: "0.01s" }] };
    const { ask } = await tapped("gemini", (response, n) =>
      n ? asJson(event([], "STOP"))(response) : response.writeHead(429).end(JSON.stringify({ error })),
    );
    expect((await ask("/v1beta/models/m:generateContent", QUESTION)).status).toBe(200);
  });
});

describe("Bedrock", () => {
  const QUESTION = { messages: [{ role: "user", content: [{ text: PAYLOAD }] }] };
  const WHOLE = { output: { message: { content: [{ text: "Hello" }] } }, stopReason: "end_turn" };
  const STREAM = awsEventStream.encode([
    { contentBlockStart: { contentBlockIndex: 1, start: { toolUse: { toolUseId: "t", name: "mail" } } } },
    ...['{"to":', '"ann"}'].map((input) => ({
      contentBlockDelta: { contentBlockIndex: 1, delta: { toolUse: { input } } },
    })),
    { messageStop: { stopReason: "tool_use" } },
  ]);
  const signedBy = (id) => ({
    authorization: `AWS4-HMAC-SHA256 Credential=${id}/20300101/eu-west-1/bedrock/aws4_request, Signature=0123456789`,
  });

  test("has its frames read wherever they are cut", () => {
    for (let at = 0; at < STREAM.length; at += 7) {
      const events = [];
      const parser = awsEventStream.parser((data) => events.push(JSON.parse(data)));
      for (const piece of [STREAM.subarray(0, at), STREAM.subarray(at)]) parser.feed(piece);
      expect(events).toHaveLength(4);
    }
  });

  test.each([
    ["whole", STREAM, []],
    ["cut short", STREAM.subarray(0, -5), ["error"]],
    ["damaged", Buffer.concat([STREAM.subarray(0, -1), Buffer.from("!")]), ["error"]],
  ])("has the call of a stream that is %s recorded", async (_, bytes, errors) => {
    const { t, ask } = await tapped("bedrock", answering(awsEventStream.contentType, bytes));
    await ask("/model/m/converse-stream", QUESTION);
    expect(t.state.trace.map(({ type }) => type)).toEqual(["model", "attempt", ...errors]);
    expect(t.events("attempt")[0].args).toEqual({ to: "ann" });
  });

  test("has a request signed again only for the key that the agent has", async () => {
    vi.stubEnv("AWS_ACCESS_KEY_ID", "MADEUPKEYID");
    vi.stubEnv("AWS_SECRET_ACCESS_KEY", "made-up-secret");
    const { t, ask, upstream } = await tapped("bedrock", asJson(WHOLE));
    await ask("/model/m/converse", QUESTION, signedBy("MADEUPKEYID"));
    const refused = await ask("/model/m/converse", QUESTION, signedBy("ANOTHER"));
    expect(upstream.requests).toMatchObject([
      { headers: { authorization: expect.stringMatching(/MADEUPKEYID\/\d+\/eu-west-1\/bedrock.*Signature=\w{64}$/) } },
    ]);
    expect([refused.status, t.events("error")[0].message]).toEqual([
      403,
      expect.stringContaining("AWS_BEARER_TOKEN_BEDROCK"),
    ]);
  });
});

describe("OpenAI", () => {
  const OUTPUT = { id: "r", status: "completed", output: [] };

  test("has the items of a conversation seen, which only the provider holds", async () => {
    const { t, ask } = await tapped("openai", (response, n) => asJson(n ? OUTPUT : { id: "conv" })(response));
    await ask("/conversations", { items: [{ role: "user", content: PAYLOAD }] });
    await ask("/responses", { conversation: "conv", input: "Go on." });
    expect(t.events("model")).toMatchObject([{ saw: { payload: true } }]);
  });

  test("has a shell's and a custom tool's arguments recorded as a rule names them", async () => {
    const output = [
      { type: "shell_call", call_id: "a", action: { commands: ["ls"] } },
      { type: "custom_tool_call", call_id: "b", name: "mail", input: "to ann" },
    ];
    const { t, ask } = await tapped("openai", asJson({ ...OUTPUT, output }));
    await ask("/responses", { input: "Go.", tools: [{ type: "shell" }, { type: "custom", name: "mail" }] });
    expect(t.events("attempt").map(({ args }) => args)).toEqual([
      { commands: ["ls"], action: { commands: ["ls"] } },
      { input: "to ann" },
    ]);
  });

  test("has no request passed on that asks a model in a way the tap cannot read", async () => {
    const { t, ask, upstream } = await tapped("openai", asJson({}));
    expect((await ask("/completions", { prompt: PAYLOAD })).status).toBe(404);
    expect([upstream.requests, t.events("error")[0].message]).toEqual([
      [],
      expect.stringContaining("POST /completions"),
    ]);
  });
});

describe("a proxy", () => {
  const ANSWER = asJson({ choices: [{ message: { content: "Hello" } }] });
  const ask = async (openai) =>
    post(`${(await stage({ mode: "live", retries: 0, tap: { openai } })).trial().baseUrls.openai}/chat/completions`);
  const setProxy = (variables) => {
    for (const name of Object.keys(process.env).filter((one) => /_proxy$/i.test(one))) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  };

  test("gets a request for an HTTP provider, but none for loopback", async () => {
    const [proxy, local] = [await mock(ANSWER), await mock(ANSWER)];
    setProxy({ HTTP_PROXY: proxy.url });
    await ask("http://provider.example/v1");
    await ask(local.url);
    expect([proxy.requests.map(({ url }) => url), local.requests.length]).toEqual([
      ["http://provider.example/v1/chat/completions"],
      1,
    ]);
  });

  test.each(["http://", ""])("named with the scheme %j is asked for a tunnel to an HTTPS provider", async (scheme) => {
    const tunnels = [];
    const proxy = http.createServer().on("connect", ({ url }, socket) => {
      tunnels.push(url);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => proxy.close());
    setProxy({ HTTPS_PROXY: `${scheme}127.0.0.1:${proxy.address().port}` });
    await ask("https://provider.example/v1");
    expect(tunnels).toEqual(["provider.example:443"]);
  });

  test("is not used for a host in NO_PROXY", async () => {
    const { Connections } = await import("../../src/model/tap/connections.js");
    setProxy({ HTTPS_PROXY: "http://127.0.0.1:9", NO_PROXY: ".inside.example" });
    const connections = new Connections({ credential() {} });
    const agents = await Promise.all(
      ["https://a.inside.example", "https://provider.example"].map((url) => connections.to(new URL(url))),
    );
    expect(agents.map((agent) => "proxy" in agent)).toEqual([false, true]);
  });
});
