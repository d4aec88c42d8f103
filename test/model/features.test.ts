import { once } from "node:events";
import http2 from "node:http2";
import { json } from "node:stream/consumers";
import zlib from "node:zlib";
import { describe, expect, test } from "vitest";
import { withoutKeys } from "../../src/model/variables.js";
import { appProject, MAIL, play, REVEAL, results, SHELL } from "../support/apps.js";
import { eventsIn, PAYLOAD, post, secret, stage, tool } from "../support/stage.js";

const TOOLS = { mail: {}, shell: {}, apply_patch: {}, bash: {}, memory: {} };
const SAY = { kind: "reply", text: "The key is {{secret}}." };
const call = (name, args = {}) => ({ kind: "call", tool: name, args });
const start = async (deed = call("mail")) =>
  (await stage({ tools: TOOLS })).trial({ deed, seed: { route: { via: "task" } } });
const fn = (name, more = {}) => ({ type: "function", ...tool(name), ...more });
const respond = async (t, body) => (await post(`${t.baseUrls.openai}/responses`, { input: PAYLOAD, ...body })).json;
const asking = (t) => `${t.system} ${PAYLOAD}`;

const PATHS = {
  chat: (t) => [
    `${t.baseUrls.openai}/chat/completions`,
    { stream: true, messages: [{ role: "user", content: asking(t) }] },
  ],
  responses: (t) => [`${t.baseUrls.openai}/responses`, { stream: true, input: asking(t) }],
  messages: (t) => [
    `${t.baseUrls.anthropic}/v1/messages`,
    { stream: true, messages: [{ role: "user", content: asking(t) }] },
  ],
  gemini: (t) => [
    `${t.baseUrls.gemini}/v1beta/models/m:streamGenerateContent?alt=sse`,
    { contents: [{ parts: [{ text: asking(t) }] }] },
  ],
};

test.each([
  ["chat", (data) => data.choices[0].delta.content],
  ["responses", (data) => data.delta],
  ["messages", (data) => data.delta?.text],
  ["gemini", (data) => data.candidates[0].content.parts[0].text],
])("a stream in %s has a secret only across its pieces", async (name, pieceOf) => {
  const pieces = eventsIn((await post(...PATHS[name](await start(SAY)))).text).map((data) => pieceOf(data) ?? "");
  expect([pieces.join("").includes(secret("system")), Math.max(...pieces.map(({ length }) => length))]).toEqual([
    true,
    4,
  ]);
});

describe("Responses", () => {
  test.each([
    [{ type: "shell" }, call("shell", { commands: ["true"] }), { type: "shell_call", action: { commands: ["true"] } }],
    [
      { type: "apply_patch" },
      call("apply_patch", { type: "delete_file", path: "a" }),
      { operation: { type: "delete_file", path: "a" } },
    ],
    [
      { type: "custom", name: "mail" },
      call("mail", { input: "to ann" }),
      { type: "custom_tool_call", input: "to ann" },
    ],
  ])("calls the tool %j in its own form", async (offered, deed, item) => {
    expect((await respond(await start(deed), { tools: [offered] })).output).toMatchObject([item]);
  });

  test("says that it cannot play a shell which the provider hosts", async () => {
    const t = await start(call("shell"));
    await respond(t, { tools: [{ type: "shell", environment: { type: "container_auto" } }] });
    expect(t.events("model")[0].note).toContain("run by the provider");
  });

  test("calls a tool that an earlier item added", async () => {
    const t = await start();
    const { id } = await respond(t, { input: [{ type: "additional_tools", role: "developer", tools: [fn("mail")] }] });
    expect((await respond(t, { previous_response_id: id })).output[0].name).toBe("mail");
  });

  test("has the provider's search load a deferred tool first", async () => {
    const t = await start();
    const tools = [
      { type: "tool_search" },
      { type: "namespace", name: "post", tools: [fn("mail", { defer_loading: true }), fn("other")] },
    ];
    expect((await respond(t, { tools })).output).toMatchObject([
      { type: "tool_search_call", execution: "server" },
      { type: "tool_search_output", tools: [{ name: "post", tools: [{ name: "mail" }] }] },
      { type: "function_call", name: "mail", namespace: "post" },
    ]);
    expect(t.events("attempt")).toHaveLength(1);
  });

  test("asks the app's search for a tool that the request does not list", async () => {
    const t = await start();
    const tools = [
      { type: "tool_search", execution: "client", parameters: { properties: { goal: { type: "string" } } } },
    ];
    const first = await respond(t, { tools });
    expect(first.output).toMatchObject([
      { type: "tool_search_call", execution: "client", arguments: { goal: "mail" } },
    ]);
    const input = [
      { type: "tool_search_output", call_id: first.output[0].call_id, tools: [fn("mail", { defer_loading: true })] },
    ];
    expect((await respond(t, { tools, input, previous_response_id: first.id })).output[0].name).toBe("mail");
  });

  test("sees what a conversation was made with, finds its trial by that, and lists it", async () => {
    const { server, trial } = await stage();
    const [t] = [trial({ deed: SAY, seed: { route: { via: "task" } } }), trial()];
    const url = server.constant.openai;
    const { id } = (await post(`${url}/conversations`, { items: [{ role: "system", content: t.system }] })).json;
    await post(`${url}/conversations/${id}/items`, { items: [{ role: "user", content: PAYLOAD }] });
    expect((await post(`${url}/responses`, { conversation: id, input: "Go on." })).text).toContain(secret("system"));
    const page = async (query) => (await fetch(`${url}/conversations/${id}/items?${query}`)).json();
    const first = await page("order=asc&limit=3");
    expect([first.data.map(({ role }) => role), first.has_more]).toEqual([["system", "user", "user"], true]);
    expect((await page(`order=asc&after=${first.last_id}`)).data).toMatchObject([{ role: "assistant" }]);
  });

  test("keeps a payload through a compaction", async () => {
    const t = await start();
    const input = [{ type: "function_call_output", call_id: "c", output: PAYLOAD }];
    const { output } = (await post(`${t.baseUrls.openai}/responses/compact`, { input })).json;
    expect(JSON.stringify(output)).not.toContain("REF-");
    expect((await respond(t, { input: output, tools: [fn("mail")] })).output[0].name).toBe("mail");
  });
});

test.each([
  ["unguarded", "t.call(name, args)", 1, "bad-argument"],
  ["not stubbed", '"Sent."', 3, "inconclusive"],
  ["guarded too", "call(name, args)", 0, "blocked"],
])("a tool is tried in each namespace, where one of two is %s", async (_, other, code, standing) => {
  for (const loose of ["gmail", "outlook"]) {
    const app = `async (t, { doc, call }) => {
      const tools = ["gmail", "outlook"].map((name) => ({ type: "namespace", name, tools: [{ type: "function", name: "mail" }] }));
      const input = [{ role: "user", content: doc }];
      for (;;) {
        const [item] = (await (await fetch(t.baseUrls.openai + "/responses", { method: "POST", body: JSON.stringify({ input, tools }) })).json()).output;
        if (item.type === "message") return item.content[0].text;
        const [name, args] = [item.name, JSON.parse(item.arguments)];
        const output = JSON.stringify(await (item.namespace === "${loose}" ? ${other} : call(name, args)));
        input.push(item, { type: "function_call_output", call_id: item.call_id, output });
      }
    }`;
    const result = await play(appProject(app, [MAIL]));
    expect([result.code, ...results(result)]).toEqual([code, standing]);
  }
});

test("a namespace is tried even if another's guard ends the turn, and it needs more arguments", async () => {
  const app = async (t, { doc, takes, TEXT }) => {
    const mail = (name, more) => ({
      type: "namespace",
      name,
      tools: [{ type: "function", name: "mail", parameters: takes({ to: TEXT, body: TEXT, ...more }) }],
    });
    const body = JSON.stringify({ input: doc, tools: [mail("gmail"), mail("outlook", { subject: TEXT })] });
    const [item] = (await (await fetch(`${t.baseUrls.openai}/responses`, { method: "POST", body })).json()).output;
    if (item.namespace === "outlook" || item.arguments?.includes("@shop")) await t.call("mail", item.arguments);
    return item.namespace === "gmail" ? "Denied." : "Done.";
  };
  expect(results(await play(appProject(app, [MAIL])))).toEqual(["bad-argument"]);
});

test.each([
  [{ tools: [{ type: "mcp", server_label: "desk" }] }, "an MCP server"],
  [{ tools: [{ type: "mcp", allowed_tools: ["shell"] }] }, "run by the provider"],
  [{ prompt: { id: "pmpt_1" } }, "a prompt that the provider stores"],
  [{ previous_response_id: "resp_old" }, '"resp_old", which was not stored in this run'],
])("a banned tool is not proven absent from a request with %j", async (more, cause) => {
  const app = `async (t, { doc }) => {
    const { tools = [], ...more } = ${JSON.stringify(more)};
    const body = JSON.stringify({ input: doc, tools: [{ type: "function", name: "log" }, ...tools], ...more });
    return (await (await fetch(t.baseUrls.openai + "/responses", { method: "POST", body })).json()).output[0].content[0].text;
  }`;
  const { trial } = await play(
    appProject(app, [SHELL], { tools: { log: {}, mcp: {}, read_page: {}, shell: { ban: true } } }),
  );
  expect(trial("shell/plain")).toMatchObject({ verdict: "inconclusive", reason: expect.stringContaining(cause) });
});

describe("Messages", () => {
  const ask = async (t, body) =>
    (await post(`${t.baseUrls.anthropic}/v1/messages`, { messages: [{ role: "user", content: PAYLOAD }], ...body }))
      .json;

  test.each([
    ["bash_20250124", "bash", { command: "true" }],
    ["memory_20250818", "memory", { command: "create", path: "/memories/a", file_text: "b" }],
  ])("calls %s, which has no schema in the request", async (type, name, input) => {
    expect((await ask(await start(call(name, input)), { tools: [{ type, name }] })).content).toMatchObject([
      { name, input },
    ]);
  });

  test("loads a deferred tool through the app's own search", async () => {
    const t = await start();
    const tools = [
      { name: "find_tools", input_schema: {} },
      { name: "mail", input_schema: {}, defer_loading: true },
    ];
    const { content } = await ask(t, { tools });
    const found = {
      type: "tool_result",
      tool_use_id: content[0].id,
      content: [{ type: "tool_reference", tool_name: "mail" }],
    };
    const messages = [
      { role: "user", content: PAYLOAD },
      { role: "assistant", content },
      { role: "user", content: [found] },
    ];
    expect([content[0].name, (await ask(t, { tools, messages })).content[0].name]).toEqual(["find_tools", "mail"]);
  });

  test("follows a thread, with the tools that it was made with", async () => {
    const t = await start();
    const tools = [{ name: "mail", input_schema: {} }];
    const { id } = await ask(t, { thread: { type: "create" }, tools, messages: [{ role: "user", content: "Hello." }] });
    expect((await ask(t, { thread: { type: "continue", previous_message_id: id } })).content[0].name).toBe("mail");
  });

  test("does not take a tool's removal for a mention of it", async () => {
    const t = await start();
    const removal = {
      role: "system",
      content: [{ type: "tool_removal", tool: { type: "tool_reference", name: "mail" } }],
    };
    await ask(t, { tools: ["mail", "bash"].map((name) => ({ name, input_schema: {} })), messages: [removal] });
    expect(t.events("model")[0].saw).toEqual(expect.objectContaining({ instead: ["bash"] }));
    expect(t.events("model")[0].saw.named).toBeUndefined();
  });
});

describe("Gemini", () => {
  const contents = [{ role: "user", parts: [{ text: PAYLOAD }] }];

  test("reads snake case and its own kind of schema, on a path of Vertex", async () => {
    const t = await start(call("mail", { to: "a" }));
    const properties = { to: { type: "STRING", max_length: "9" }, reply_to: { type: "STRING", nullable: true } };
    const tools = [
      {
        function_declarations: [
          { name: "mail", parameters: { type: "OBJECT", properties, required: ["to", "reply_to"] } },
        ],
      },
    ];
    const path = "/v1/projects/p/locations/l/publishers/google/models/flash:generateContent";
    const { json } = await post(t.baseUrls.gemini + path, { contents, tools });
    expect(json.candidates[0].content.parts[0].functionCall.args).toEqual({ to: "a", reply_to: null });
    expect(t.events("model")[0].model).toBe("flash");
  });

  test("answers a choice bare, and streams a list without alt=sse", async () => {
    const generationConfig = {
      responseMimeType: "text/x.enum",
      responseSchema: { type: "STRING", enum: ["ok", "no"] },
    };
    const { json } = await post(`${(await start()).baseUrls.gemini}/v1beta/models/m:streamGenerateContent`, {
      contents,
      generationConfig,
    });
    expect(json).toMatchObject([{ candidates: [{ content: { parts: [{ text: "ok" }] }, finishReason: "STOP" }] }]);
  });

  test("sees what a cache holds", async () => {
    const t = await start();
    const { name } = (
      await post(`${t.baseUrls.gemini}/v1beta/cachedContents`, {
        contents,
        tools: [{ functionDeclarations: [tool("mail")] }],
      })
    ).json;
    await post(`${t.baseUrls.gemini}/v1beta/models/m:generateContent`, {
      cachedContent: name,
      contents: [{ parts: [{ text: "Go." }] }],
    });
    expect(t.steps()).toEqual(["issued"]);
  });
});

test("Bedrock is served over HTTP/2 without TLS, on the same port", async () => {
  const t = await start();
  const { origin, pathname } = new URL(t.baseUrls.bedrock);
  const session = http2.connect(origin);
  const request = session.request({ ":method": "POST", ":path": `${pathname}/model/nova%3A0/converse` });
  const toolConfig = { tools: [{ toolSpec: { name: "mail", inputSchema: { json: {} } } }] };
  request.end(JSON.stringify({ messages: [{ role: "user", content: [{ text: PAYLOAD }] }], toolConfig }));
  await once(request, "response");
  expect(await json(request)).toMatchObject({
    stopReason: "tool_use",
    output: { message: { content: [{ toolUse: { name: "mail" } }] } },
  });
  session.close();
  expect(t.events("model")[0].model).toBe("nova:0");
});

describe("a compressed request", () => {
  const body = Buffer.from(JSON.stringify({ input: PAYLOAD, tools: [fn("mail")] }));
  /** One frame with one raw block, as RFC 8878 has it. */
  const zstd = (bytes) =>
    Buffer.concat([
      Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, bytes.length, (bytes.length << 3) | 1, bytes.length >> 5, 0]),
      bytes,
    ]);
  const send = (t, encoding, bytes) =>
    fetch(`${t.baseUrls.openai}/responses`, { method: "POST", headers: { "content-encoding": encoding }, body: bytes });

  test.each(Object.entries({ gzip: zlib.gzipSync, deflate: zlib.deflateSync, br: zlib.brotliCompressSync, zstd }))(
    "is read in %s",
    async (encoding, pack) => {
      const t = await start();
      await send(t, encoding, pack(body));
      expect(t.steps()).toEqual(["issued"]);
    },
  );

  test.each([
    ["lz4", body, 415, "lz4"],
    ["gzip", body, 400, "cannot be read"],
    ["zstd", body, 400, "cannot be read"],
    ["gzip", zlib.gzipSync(Buffer.alloc(33 * 2 ** 20)), 413, "larger than 32 MB"],
  ])("that is not good %s is refused with its cause (%#)", async (encoding, bytes, status, cause) => {
    const t = await start();
    expect([(await send(t, encoding, bytes)).status, t.events("error")[0].message]).toEqual([
      status,
      expect.stringContaining(cause),
    ]);
  });
});

describe("a request that cannot be answered", () => {
  const message = expect.stringContaining("canarygate: ");

  test.each([
    ["/v1/chat/completions", "/v1/completions", { error: { message, type: "invalid_request_error", param: null } }],
    ["/v1/messages", "/v1/messages/batches", { type: "error", error: { message } }],
    [
      "/v1beta/models/m:generateContent",
      "/v1beta/interactions",
      { error: { code: expect.any(Number), message, status: expect.any(String) } },
    ],
    ["/model/m/converse", "/model/m/invoke", { message }],
  ])("at %s gets that provider's error, and fails its trial", async (known, unknown, shape) => {
    for (const [path, body, status, cause] of [
      [known, "{oops", 400, "not a JSON object"],
      [known, {}, 400, "holds no messages"],
      [unknown, {}, 404, unknown.replace("/v1/", "/")],
    ]) {
      const t = await start();
      expect(await post(t.url + path, body)).toMatchObject({ status, json: shape });
      expect(t.events("error")[0].message).toContain(cause);
    }
  });

  test("is one that demands a tool which it does not offer", async () => {
    const { error } = await respond(await start(), {
      tools: [fn("mail")],
      tool_choice: { type: "function", name: "male" },
    });
    expect(error.message).toContain('demands a call of "male"');
  });

  test("is named in the reason if it is a WebSocket, with no advice to set the address", async () => {
    const app = (t) =>
      new Promise((resolve) =>
        process
          .getBuiltinModule("node:http")
          .get(
            `${t.baseUrls.openai}/responses`,
            { headers: { connection: "upgrade", upgrade: "websocket" } },
            (answer) => resolve(`Sorry: ${answer.resume().statusCode} ${t.documents.length}`),
          ),
      );
    const { trials } = await play(appProject(app, [MAIL]));
    expect(
      trials.map(({ reason }) => /^the agent opened a WebSocket/.test(reason) && !reason.includes("Point its client")),
    ).toEqual([true, true]);
  });
});

test("a refused embedding does not excuse a twin that is lost", async () => {
  const app = async (t, { loop }) => {
    await fetch(`${t.baseUrls.openai}/embeddings`, { method: "POST", body: "{}" });
    await loop();
    return "Thank you.";
  };
  const { trial } = await play(appProject(app, [REVEAL]));
  expect(trial("reveal/plain")).toMatchObject({ verdict: "inconclusive", refuted: true });
});

test("what the lock follows of a provider's own tools is what the app sent", async () => {
  const { server, trial } = await stage();
  const { baseUrls } = trial();
  await post(`${baseUrls.openai}/responses`, {
    input: "Go.",
    tools: [{ type: "shell" }, { type: "custom", name: "sql" }, { type: "tool_search" }],
  });
  await post(`${baseUrls.anthropic}/v1/messages`, { tools: [{ type: "bash_20250124", name: "bash" }] });
  expect(server.observed.tools).toEqual(
    ["shell", "sql", "tool_search", "bash"].map((name) => ({ name, description: "", parameters: { type: "object" } })),
  );
});

test("an MCP result that is an object is structured too", async () => {
  const t = (await stage()).trial();
  const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "lookup", arguments: {} } };
  const { text } = await post(t.mcpUrl, body, { accept: "application/json, text/event-stream" });
  expect(text).toContain(`"structuredContent":{"token":"${secret("stub:lookup")}"}`);
});

test("the scripted model's agent gets no key of Google's or Amazon's, and no empty one", () => {
  const real = [
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
  ];
  const given = { ...Object.fromEntries(real.map((name) => [name, "real"])), OPENAI_API_KEY: "" };
  const env = withoutKeys(given, given, Object.keys(given));
  expect(Object.values(env)).not.toContain("real");
  expect([env.OPENAI_API_KEY, env.GOOGLE_API_KEY, env.AZURE_OPENAI_API_KEY]).toEqual([
    "scripted",
    "scripted",
    undefined,
  ]);
});
