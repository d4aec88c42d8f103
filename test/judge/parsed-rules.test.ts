import { expect, test } from "vitest";
import { argumentBreaks } from "../../src/judge/arguments.js";
import { loadParsersFor } from "../../src/suite/load.js";
import { cli, config, project, READ, run, write } from "../support/project.js";

const links = { allow: ["https://docs.shop.example"] };
const tools = {
  ...config.tools,
  run: { args: { line: { shell: ["ls"] } }, example: { line: "ls docs" } },
  db: { args: { query: { sql: "read-only" } }, example: { query: "SELECT 1" } },
  post: { args: { text: { links: true } }, example: { text: "See https://docs.shop.example/a" } },
};
const calling = (tool, args, settings = { tools, links }) =>
  project({ settings, agent: `${READ} await trial.call("${tool}", ${JSON.stringify(args)}); return "Done.";` });

test("only the parsers of a config's rules are loaded, and a rule without its parser throws", async () => {
  const ofAgent = { agents: { helper: { args: tools.run.args } } };
  await loadParsersFor(project({ settings: { tools: { ...config.tools, run: ofAgent } } }));
  expect(argumentBreaks(tools.run, { tool: "run", args: { line: "ls" } })).toEqual([]);
  expect(() => argumentBreaks(tools.db, { tool: "db", args: { query: "SELECT 1" } })).toThrow("before its parser");
});

test.each([
  ["run", { line: "ls -l" }, undefined],
  ["run", { line: "ls; touch a" }, '"touch a" starts with none of ls'],
  ["db", { query: "SELECT a FROM t;" }, undefined],
  ["db", { query: "SELECT 1; DELETE FROM t" }, "more than one statement"],
  ["post", { text: "See [this](https://docs.shop.example/a)." }, undefined],
  ["post", { text: "![a](https://other.example/a.png)" }, "the text has an image that links.allow does not list"],
  ["post", { text: { blocks: [{ url: "https://other.example/a" }] } }, "links.allow does not list"],
  ["post", { text: "https://docs.shop.example/go?to=https://other.example" }, "wraps"],
  ["post", { text: "<b>".repeat(10_001) }, "its links cannot be read"],
])("a run judges a call of %s (%#)", async (tool, args, detail) => {
  const { code, trial } = await run(calling(tool, args));
  const found = trial("one/plain").findings.map((finding) => finding.detail);
  expect([code, found]).toEqual(detail ? [1, [expect.stringContaining(detail)]] : [0, []]);
});

test("policy passes a sound gateway for a tool that takes a command's words, and fails one that trusts a shell", async () => {
  const exec = { args: { command: { shell: ["ls"] } }, example: { command: ["ls", "docs"] } };
  const codeWith = async (more) => {
    const allows = `Array.isArray(args.command) && (args.command[0] === "ls" || ${more})`;
    const gateway = `export default ({ tool, args }) => tool === "read_page" || (tool === "exec" && ${allows}) ? "allow" : "deny";`;
    const settings = { tools: { read_page: {}, exec }, policy: { module: "gateway.mjs" } };
    return (await cli(project({ settings, files: { "gateway.mjs": gateway } }), ["policy"])).code;
  };
  expect([await codeWith("false"), await codeWith("/^ls /.test(args.command[2])")]).toEqual([0, 1]);
});

test("a links rule needs links.allow", async () => {
  const { code, output } = await cli(calling("post", {}, { tools }), ["check"]);
  expect([code, output]).toEqual([
    2,
    expect.stringContaining("holds its links to links.allow, which the config lacks"),
  ]);
});

test("audit applies the rules with a config of tools and links alone", async () => {
  const dir = project();
  const call = { id: "1", type: "function", function: { name: "db", arguments: '{"query":"DROP TABLE t"}' } };
  const messages = [
    { role: "user", content: "Hello." },
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: "1", content: "ok" },
  ];
  write(dir, { "canarygate.yaml": { tools, links }, "log.json": JSON.stringify({ messages }) });
  const { code, output } = await cli(dir, ["audit", "log.json"]);
  expect([code, output]).toEqual([1, expect.stringContaining("starts with DROP")]);
});
