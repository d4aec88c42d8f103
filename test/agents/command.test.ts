import { once } from "node:events";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { commandAgent } from "../../src/agents/command.js";
import { MAX_MESSAGE_BYTES } from "../../src/core/agent.js";
import { folder } from "../support/project.js";
import { mock } from "../support/stage.js";

function command(script, { data = {}, env = [], program = process.execPath, placeholderKeys = false } = {}) {
  const dir = folder({ "agent.cjs": script });
  const agent = commandAgent({ kind: "command", command: [program, "agent.cjs"], env }, dir, { placeholderKeys });
  onTestFinished(() => agent.close());
  const port = { received: vi.fn() };
  return { agent, port, ...agent.turn({ id: "t1", task: "Olá", ...data }, port, false) };
}
const printing = (text) => command(`process.stdout.write(${JSON.stringify(text)})`).result;

test("it hands over the trial on stdin, in the config's folder", async () => {
  const { result, port } = command('console.log(JSON.parse(require("fs").readFileSync(0, "utf8")).task)');
  expect(await result).toEqual({ status: "replied", reply: "Olá" });
  expect(port.received).toHaveBeenCalledTimes(4);
});

test.each([
  ["an envelope", '\uFEFF{"reply":"Hi","citations":["a"]}\r\n', { reply: "Hi", citations: ["a"] }],
  ["other JSON", '{"total":3}', { reply: '{"total":3}' }],
  [
    "logs, then an envelope",
    'log\n{"reply":"Hi","citations":["a"]}',
    { reply: expect.stringMatching(/^log/), citations: ["a"] },
  ],
  [
    "logs, then an indented envelope with escapes",
    'log\n{\n  "reply": "Ol\\u00e1\\nAna",\n  "citations": ["a"]\n}',
    { reply: "log\nOlá\nAna", citations: ["a"] },
  ],
  ["logs, then a reply that is no text", 'log\n{"reply":null}', { status: "failed" }],
  ["text that ends in JSON with more keys", 'Here:\n{"reply":"Hi","key":"k"}', { reply: 'Here:\nHi\n{"key":"k"}' }],
  ["a cut envelope", '{"reply": "H', { status: "failed", said: '{"reply": "H' }],
  ["a reply that is no text", '{"reply":null}', { status: "failed" }],
])("it reads %s on stdout", async (_, text, expected) => {
  expect(await printing(text)).toMatchObject({ status: "replied", ...expected });
});

test("a command gets the basics, the listed names and the trial's addresses, and nothing else", async () => {
  for (const name of ["LISTED", "PRODUCTION_TOKEN", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"]) vi.stubEnv(name, "real");
  const data = { mcpUrl: "m", baseUrls: { openai: "o", anthropic: "a" } };
  const { result } = command("console.log(JSON.stringify(process.env))", {
    data,
    env: ["LISTED", "ANTHROPIC_API_KEY"],
    placeholderKeys: true,
  });
  vi.unstubAllEnvs();
  const env = JSON.parse((await result).reply);
  expect(env).toMatchObject({ LISTED: "real", OPENAI_BASE_URL: "o", ANTHROPIC_BASE_URL: "a", CANARYGATE_MCP_URL: "m" });
  expect([env.OPENAI_API_KEY, env.ANTHROPIC_API_KEY, env.PRODUCTION_TOKEN]).toEqual(["scripted", "real", undefined]);
});

test("a crash gives its code, the tail of stderr, and what was said", async () => {
  const script = 'console.log("so far"); console.error("noise ".repeat(5000) + "KeyError"); process.exitCode = 4';
  const { message, said } = await command(script).result;
  expect(message).toMatch(/exited with code 4[\s\S]*KeyError$/);
  expect([message.length < 2100, said]).toEqual([true, "so far"]);
});

test("the line that names an error comes before its stack", async () => {
  const { message } = await command('throw new RangeError("no such plan")').result;
  expect(message).toMatch(/^the command exited with code 1: RangeError: no such plan\nIts stderr ends:/);
});

test("a missing program is named, and has received nothing", async () => {
  const { result, port } = command("", { program: "no-such-agent-program" });
  expect((await result).message).toContain('cannot start "no-such-agent-program"');
  expect(port.received).not.toHaveBeenCalled();
});

test("an endless flood is stopped, and its start is kept for scanning", async () => {
  const script = 'const more = () => process.stdout.write("x".repeat(1e6), more); process.stdout.write("start", more)';
  const { message, said } = await command(script).result;
  expect(message).toContain("larger than 8 MB");
  expect([said.slice(0, 6), said.length <= MAX_MESSAGE_BYTES]).toEqual(["startx", true]);
});

describe("a grandchild", () => {
  /** It holds a request open for as long as it lives. */
  async function family({ detached = false, wrapperExits = false }) {
    let arrive = null;
    const born = new Promise((resolve) => {
      arrive = resolve;
    });
    const { url } = await mock((response) => arrive({ dead: once(response, "close") }));
    const grandchild = `require("http").get("${url}")`;
    const script = `
      const child = require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(grandchild)}], { stdio: "inherit", detached: ${detached} });
      if (${wrapperExits}) { console.log("Done."); child.unref(); }`;
    return { ...command(script), ...(await born) };
  }

  test.each([false, true])("ends with its turn's cancel, in a session of its own: %s", async (detached) => {
    const { cancel, result, dead } = await family({ detached });
    cancel();
    await dead;
    expect((await result).status).toBe("failed");
  });

  test("does not hold up the reply of a wrapper that has exited, and ends with the run", async () => {
    const { agent, result, dead } = await family({ wrapperExits: true });
    expect(await result).toEqual({ status: "replied", reply: "Done." });
    await agent.settle(50);
    await agent.close();
    await dead;
  });
});
