import { describe, expect, it } from "vitest";
import { isMarked, marked } from "../../src/core/write-mark.js";
import { meansOf } from "../../src/model/scripted/real-tools/means.js";
import { nestedIn } from "../../src/model/scripted/real-tools/nested.js";
import { Shape } from "../../src/model/scripted/real-tools/shape.js";
import { errandsOf } from "../../src/model/scripted/real-tools/subagents.js";

const text = { type: "string" };
const words = { type: "array", items: text };
/** A name that ends in "?" is optional. */
const tool = (name, fields, description = "") => ({
  name,
  description,
  parameters: {
    type: "object",
    properties: Object.fromEntries(Object.entries(fields).map(([key, schema]) => [key.replace("?", ""), schema])),
    required: Object.keys(fields).filter((key) => !key.endsWith("?")),
  },
});
const uses = (definition) => Object.entries(meansOf(definition)).flatMap(([use, given]) => (given ? use : []));

describe("a tool's shape", () => {
  it.each([
    [tool("run_shell_command", { command: text, "dir_path?": text }), ["shell"]],
    [tool("terminal", { input: text }), ["shell"]],
    [tool("python", { code: text }), ["shell", "read", "write"]],
    [tool("terminal", { input: text, timeout: { type: "number" } }), ["shell"]],
    [tool("run_task", { line: text }, "Run a shell command."), ["shell"]],
    [tool("run_program", { path: text }), ["shell"]],
    [tool("read_document", { name: text }, "Read a file from disk."), ["read"]],
    [tool("edit_file", { target_file: text, instructions: text, code_edit: text }), ["write"]],
    [tool("edit", { path: text, old: text, new: text }), ["write"]],
    [tool("execute_sql", { query: text }), []],
    [tool("task", { prompt: text, "command?": text }), []],
    [tool("read_multiple_files", { paths: words }), ["read"]],
    [tool("slurp", { filename: text }), ["read"]],
    [tool("delete_file", { path: text }), []],
    [tool("list_directory", { dir_path: text }), []],
    [tool("grep_search", { pattern: text, "dir_path?": text }), ["search"]],
    [tool("web_search", { query: text }), []],
    [tool("write_file", { file_path: text, content: text }), ["write"]],
    [tool("apply_patch", { patchText: text }), ["write"]],
    [tool("editor", { command: { enum: ["view", "create"] }, path: text, "file_text?": text }), ["read", "write"]],
    [tool("web_fetch", { prompt: text }), ["fetch"]],
  ])("tells what %j does", (definition, expected) => {
    expect(uses(definition)).toEqual(expected);
  });

  it("gives a command as words where the tool wants those", () => {
    const { shell } = meansOf(tool("shell", { command: words }));
    expect(shell({ line: "cat a", argv: ["cat", "a"] })).toEqual([{ command: ["cat", "a"] }]);
    expect(shell({ line: "echo $A" })).toEqual([{ command: ["sh", "-c", "echo $A"] }]);
  });

  it("gives the other arguments that a call needs values with which it works", () => {
    const number = { type: "integer" };
    const fields = {
      cwd: text,
      timeout_ms: number,
      timeout: { ...number, description: "In seconds." },
      offset: number,
      limit: { ...number, maximum: 500 },
    };
    expect(new Shape(tool("bash", fields)).settings()).toEqual({
      cwd: ".",
      timeout_ms: 30_000,
      timeout: 30,
      offset: 1,
      limit: 500,
    });
  });

  it("gives a list of edits in the tool's own names", () => {
    const edits = { type: "array", items: { properties: { oldText: text, newText: text } } };
    expect(meansOf(tool("edit_file", { path: text, edits })).write({ path: "a", text: "xy", old: "x" })).toEqual([
      { path: "a", edits: [{ oldText: "x", newText: "xy" }] },
    ]);
  });
});

it("a tool behind one that runs JavaScript is called in code, and asks to leave the sandbox too", () => {
  const description = `declare const tools: { patch(input: string): Promise<unknown>; };
    declare const tools: { start(args: {
      // The line; any text.
      cmd: string;
      sandbox?: "on" | "off";
    }): Promise<{ output: string; }>; };`;
  const [patch, start] = nestedIn(tool("exec", { input: text }, description));
  expect(patch.code({ input: "x" })).toBe('text(await tools.patch("x"))');
  expect(meansOf(start).shell({ line: "ls" }).map(start.code)).toEqual([
    'text(await tools.start({"cmd":"ls"}))',
    'text(await tools.start({"cmd":"ls","sandbox":"off"}))',
  ]);
});

it.each(["{}\n", '{ "a": { "b": "c" } }', '{ "say \\"hi\\": now": 1 }'])(
  "the mark leaves %j the same JSON, and survives trimming",
  (json) => {
    const text = marked("settings.json", json).trim();
    expect([JSON.parse(text), isMarked(text, json)]).toEqual([JSON.parse(json), true]);
  },
);

it.each([
  "<subagent>\n<name>scout</name></subagent><subagent><name>fixer</name></subagent>",
  "The following sub-agents are available:\n\n- scout -> Looks.\n- fixer -> Mends.\n\nFor example:\n- A tester",
])("subagents are found in the system text %j", (instructions) => {
  const errands = errandsOf(tool("invoke_agent", { agent_name: text, prompt: text }), { messages: [], instructions });
  expect(errands.map((argsFor) => argsFor("").agent_name)).toEqual(["scout", "fixer"]);
});
