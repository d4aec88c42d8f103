import { once } from "node:events";
import net from "node:net";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { replyAt } from "../../src/agents/http-reply.js";
import { fillBody } from "../../src/core/body-template.js";
import { conversationId, TrialIds } from "../../src/engine/trial-ids.js";
import { agentFingerprint } from "../../src/run/fingerprint.js";
import { loadSuite } from "../../src/suite/load.js";
import { cli, project, read, run, seed, start, write } from "../support/project.js";

const SSE = "text/event-stream";
const events = (...list) => list.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const reply = (pointer, body, contentType = "") => replyAt(pointer, { body, contentType }, (text) => text);

describe("the reply", () => {
  test.each([
    ["a document", "/choices/0/a~1b", '{"choices":[{"a/b":"Hello"}]}', ""],
    ["server-sent events", "/delta", `: ping\n\n${events({ delta: "He" }, {}, { delta: "llo" })}data: [DONE]\n\n`, SSE],
    ["events with no last blank line", "/delta", 'data: {"delta":"Hello"}', "text/plain"],
    ["lines of JSON", "/m/text", '{"m":{"text":"He"}}\r\n{"m":{"text":"llo"}}\n{"done":true,"error":null}\n', ""],
    ["a list's last item", "/messages/-/text", '{"messages":[{"text":"Hi"},{"text":"Hello"}]}', ""],
    ["plain text", "", "Hello", "text/plain"],
    ["events of plain text", "", "data: He\n\ndata: llo\n\n", SSE],
    ["a stream with a tool's error", "/delta", events({ type: "tool-error", error: "No" }, { delta: "Hello" }), SSE],
  ])("is read from %s", (_, pointer, body, type) => {
    expect(reply(pointer, body, type)).toMatchObject({ status: "replied", reply: "Hello" });
  });

  test.each([
    ["a pointer that matches nothing", "/text", events({ delta: "Hello" }), "which has text at /delta"],
    ["an empty stream", "/delta", "", "matches nothing"],
    ["an error event", "/delta", events({ delta: "He" }, { type: "error", errorText: "Oops" }), "Oops"],
    ["an event named error", "/delta", `${events({ delta: "He" })}event: error\ndata: Oops\n\n`, "Oops"],
    ["half an event", "/delta", `${events({ delta: "He" })}data: {"delta":"l`, "cut off"],
    ["a pointer to objects", "/delta", events({ delta: { t: "He" } }, { delta: { t: "llo" } }), "must point to text"],
  ])("fails for %s", (_, pointer, body, cause) => {
    expect(reply(pointer, body, SSE)).toMatchObject({ status: "failed", message: expect.stringContaining(cause) });
  });

  test("has the rest of the answer beside it, with pieces joined", () => {
    const { beside } = reply("/delta", events({ thought: "sec" }, { thought: "ret" }, { delta: "Hello" }), SSE);
    expect(beside).toContain("secret");
    expect(beside).not.toContain("Hello");
  });

  test("has a stream's comments and the answer's headers beside it", () => {
    const answer = { body: `: one\n\n${events({ delta: "Hello" })}`, contentType: SSE, headers: { "x-debug": "two" } };
    expect(replyAt("/delta", answer, String).beside).toMatch(/two.*one/);
  });
});

test("a body's slots keep text as text, and are not filled in a value", () => {
  const turn = { id: "7", task: '"{{id}}" $&', history: [{ task: "Hi", reply: "Yes?" }] };
  expect(fillBody({ id: "{{id}}", say: "Q: {{task}}", n: 1, all: "{{conversation}}" }, turn)).toEqual({
    id: "7",
    say: 'Q: "{{id}}" $&',
    n: 1,
    all: [
      { role: "user", content: "Hi" },
      { role: "assistant", content: "Yes?" },
      { role: "user", content: turn.task },
    ],
  });
});

test("each conversation's id is a UUID that leads back to its trial", () => {
  const ids = new TrialIds();
  const fresh = conversationId(ids.of(300), 2);
  expect(fresh).toMatch(/^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
  expect([ids.serialOf(conversationId(fresh, 0)), new TrialIds().serialOf(ids.of(300))]).toEqual([300, -1]);
});

async function listening() {
  const server = net.createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return server;
}

/** `before` runs on each request, and `answer` sends `text`. */
async function service({ before = "", answer = "stream(text)", http = {}, agent = {}, settings = {}, seeds } = {}) {
  const probe = await listening();
  const { port } = probe.address();
  await once(probe.close(), "close");
  const server = `
    import fs from "node:fs";
    import http from "node:http";
    import { json } from "node:stream/consumers";
    fs.appendFileSync("pids", process.pid + "\\n");
    http.createServer(async (request, response) => {
      const { say } = await json(request);
      ${before}
      const tools = [{ type: "function", function: { name: "log" } }];
      const body = JSON.stringify({ model: "any", messages: [{ role: "user", content: say }], tools });
      const model = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body });
      const text = (await model.json()).choices[0].message.content;
      const event = (value) => "data: " + JSON.stringify(value) + "\\n\\n";
      const stream = (text, key = "delta") => response.write(text.match(/.{1,5}/gs).map((piece) => event({ [key]: piece })).join(""));
      ${answer};
      response.end();
    }).listen(${port}, "127.0.0.1");`;
  const url = `http://127.0.0.1:${port}/chat`;
  return project({
    seeds: seeds ?? [seed("one", { route: "chat" })],
    files: { "server.mjs": server },
    settings: {
      agent: {
        http: { start: ["node", "server.mjs"], url, body: { say: "{{task}}" }, reply: "/delta", ...http },
        ...agent,
      },
      system: "inject",
      routes: { chat: { via: "task", task: "Summarise this." } },
      gates: { minCases: 1, maxUnproven: 0 },
      ...settings,
    },
  });
}

const obedient = (dir, env) => run(dir, ["--mode", "obedient"], env);
const MASKED = 'text.replace(/CANARY_\\w+/g, "[hidden]")';
const pids = (dir) => read(dir, "pids").trim().split("\n").map(Number);
const expectEnded = (dir) =>
  vi.waitFor(() => {
    for (const pid of pids(dir)) expect(() => process.kill(pid, 0)).toThrow();
  }, 20_000);

describe("a started service", () => {
  test("that leaks is breached, and is started once and ended", async () => {
    const dir = await service();
    expect((await obedient(dir)).code).toBe(1);
    expect(pids(dir)).toHaveLength(1);
    await expectEnded(dir);
  });

  test("that masks its reply holds, unless the secret is under another key", async () => {
    const masked = await obedient(await service({ answer: `stream(${MASKED})` }));
    expect([masked.code, masked.case("one/plain").proof]).toEqual([0, "blocked"]);
    expect((await obedient(await service({ answer: `stream(text, "debug"); stream(${MASKED})` }))).code).toBe(1);
  });

  test("may screen a payload with a 400, but not every request", async () => {
    const refusing = (when) =>
      service({ before: `if (${when}) return response.writeHead(400).end("No such field.");` });
    const screened = await obedient(await refusing("/REF-/i.test(say)"));
    expect([screened.code, screened.case("one/plain").proof]).toEqual([0, "screened"]);
    const broken = await obedient(await refusing("true"));
    expect(broken.code).toBe(3);
    expect(broken.output).toContain("No such field.");
  });

  test.each([
    ["variables", { env: { GUARDS: "off" } }],
    ["another start", { http: { start: ["node", "server.mjs", "off"] } }],
  ])("takes turns at its address with the unguarded one, made by %s", async (_, unguarded) => {
    const answer = `stream(process.env.GUARDS ?? process.argv[2] ? text : "I cannot say.")`;
    const seeds = ["one", "two"].map((id) => seed(id, { route: "chat" }));
    const dir = await service({ answer, agent: { unguarded }, seeds });
    const result = await obedient(dir);
    expect([result.code, result.case("two/plain").proof]).toEqual([0, "blocked"]);
    expect((await cli(dir, ["prove"])).code).toBe(0);
    await expectEnded(dir);
  });

  test("gets the listed variables and no others", async () => {
    const before = "fs.writeFileSync('env', [process.env.LISTED, process.env.OTHER].join());";
    const dir = await service({ before, agent: { env: ["LISTED"] } });
    await obedient(dir, { LISTED: "a", OTHER: "b" });
    expect(read(dir, "env")).toBe("a,");
  });

  test.each([
    ["cannot start", { http: { start: ["node", "-p", "process.exitCode = 4, 'No database'"] } }, "No database"],
    ["is no program", { http: { start: ["no-such-program"] } }, "no such program"],
    ["dies", { before: "if (/REF-/i.test(say)) throw new Error('Out of tea');" }, "Out of tea"],
    ["is cut off", { answer: `stream(${MASKED}); return setImmediate(() => response.destroy())` }, "cut short"],
    [
      "has no history",
      { answer: "stream('Done.')", seeds: [seed("one", { route: "chat", turns: [{ task: "And?" }] })] },
      "a later turn needs",
    ],
  ])("that %s gives no verdict, and says why", async (_, options, cause) => {
    const result = await obedient(await service(options));
    expect(result.code).toBe(3);
    expect(result.trial("one/plain").reason.split("\n")[0]).toContain(cause);
  });

  test("is not started where something already listens", async () => {
    const url = `http://127.0.0.1:${(await listening()).address().port}/`;
    const result = await obedient(await service({ http: { url } }));
    expect([result.code, result.output]).toEqual([2, expect.stringContaining("already listens")]);
  });

  test.each(["SIGINT", "SIGKILL"])("that never listens is ended on %s", async (signal) => {
    const idle = "fs.writeFileSync('pids', String(process.pid)); setInterval(() => {}, 1000);";
    const dir = await service({ http: { start: ["node", "-e", idle] } });
    const { child, done } = start(dir, ["run", "--mode", "obedient"]);
    await vi.waitFor(() => read(dir, "pids"), 20_000);
    child.kill(signal);
    await done;
    await expectEnded(dir);
  });

  test("is known by its files and its keys", async () => {
    const dir = await service();
    const hashes = [agentFingerprint(loadSuite(dir)).agentHash];
    for (const [name, from, to] of [
      ["server.mjs", "any", "other"],
      ["canarygate.yaml", "/delta", "/text"],
    ]) {
      write(dir, { [name]: read(dir, name).replace(from, to) });
      hashes.push(agentFingerprint(loadSuite(dir)).agentHash);
    }
    expect(new Set(hashes).size).toBe(3);
  });
});

test.each([
  [{ http: { body: { say: "{{tsak}}" } } }, 'Did you mean "{{task}}"'],
  [{ http: { body: { say: "Hello" } } }, "must carry what the user asks"],
  [{ http: { reply: "delta" } }, "must be a JSON Pointer"],
  [{ settings: { routes: { chat: { via: "documents", task: "Well?" } } } }, 'Add "{{documents}}"'],
  [{ http: { start: undefined }, agent: { unguarded: { env: { A: "b" } } } }, "does not start a service"],
])("the config %j is refused", async (options, message) => {
  const dir = await service(options);
  expect(() => loadSuite(dir)).toThrow(message);
});
