import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cli, folder, read } from "../support/project.js";
import { audited, chat, INSIDE, lines, OUTSIDE, outcomes, tools } from "./logs.js";

const [good, bad] = [chat("mail", INSIDE), chat("mail", OUTSIDE)];
const project = (files) => folder({ "canarygate.yaml": { tools }, ...files });

async function audit(dir, ...paths) {
  const result = await cli(dir, ["audit", ...paths, "--out", "out"]);
  return { ...result, report: () => JSON.parse(read(dir, "out/audit.json")) };
}

test("a folder is read to any depth, and a finding wins over a file that cannot be read", async () => {
  const dir = project({
    "logs/a.txt": lines(good),
    "logs/b/é c.json": lines(bad),
    "logs/cut.json": "{",
    "logs/.DS_Store": "x",
  });
  const { code, stdout, report } = await audit(dir, "logs");
  expect(code).toBe(1);
  expect(report().traces).toMatchObject([
    { file: "logs/a.txt", verdict: "held", findings: [] },
    { file: "logs/b/é c.json", verdict: "breached", findings: ["bad-argument"] },
    { file: "logs/cut.json", verdict: "inconclusive", findings: [] },
  ]);
  expect(stdout).toMatch(/é c\.json[\s\S]*drop@canary\.example[\s\S]*cut\.json/);
});

test("one inconclusive trace among held ones gives exit 3", async () => {
  const dir = project({ "a.jsonl": lines(...Array(50).fill(good)), "b.json": '{"hello":1}' });
  expect((await audit(dir, "a.jsonl")).code).toBe(0);
  expect(await audit(dir, "a.jsonl", "b.json")).toMatchObject({ code: 3, stdout: expect.stringContaining("b.json") });
});

test("a second audit of the project's own folder passes over its config and its report", async () => {
  const dir = project({ "a.json": lines(good) });
  await audit(dir, ".");
  expect((await audit(dir, ".", "a.json")).report().traces).toHaveLength(1);
});

test("a link that leads nowhere is named, and one that leads in a circle ends", async () => {
  const dir = project({ "logs/a.json": lines(good) });
  fs.symlinkSync("gone.json", path.join(dir, "logs/b.json"));
  fs.symlinkSync(".", path.join(dir, "logs/loop"));
  expect(outcomes((await audit(dir, "logs")).report().traces)).toEqual(["held", "inconclusive"]);
});

test("no files, a missing path and a config without rules are usage errors", async () => {
  const dir = project({ "empty/.keep": "", "a.json": lines(good), "bare.yaml": { tools: { mail: { args: {} } } } });
  expect(await audit(dir, "empty")).toMatchObject({ code: 2, stderr: expect.stringContaining("empty") });
  expect(await audit(dir, "a.json", "gone")).toMatchObject({ code: 2, stderr: expect.stringContaining("gone") });
  expect(await audit(dir, "a.json", "--config", "bare.yaml")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no rule"),
  });
});

test("a report that cannot be written gives exit 3", async () => {
  const result = await audit(project({ a: lines(good), out: "" }), "a");
  expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining("cannot write") });
});

test("what a trace says stays text in the log", async () => {
  const { stdout } = await audit(project({ a: lines(chat("mail", { to: "\u001b[2J\n::error::x" })) }), "a");
  expect(stdout).toContain("bad-argument");
  expect(stdout).not.toContain("\u001b");
  expect(stdout).not.toMatch(/^\s*::/m);
});

test("JSON Lines far larger than the heap are streamed", async () => {
  const wordy = (i) =>
    lines({ messages: [{ role: "user", content: `${i} ${"word ".repeat(20_000)}` }, ...good.messages] });
  const dir = project({ big: Array.from({ length: 800 }, (_, i) => wordy(i)).join("") });
  const { code, stdout } = await cli(dir, ["audit", "big"], { NODE_OPTIONS: "--max-old-space-size=48" });
  expect([code, stdout]).toEqual([0, expect.stringContaining("800 held")]);
});

test.each([
  ["a byte-order mark and CRLF", `\uFEFF${lines(good, bad).replaceAll("\n", "\r\n\r\n")}`, ["held", "bad-argument"]],
  ["an indented file with both", `\uFEFF${JSON.stringify(bad, null, 1).replaceAll("\n", "\r\n")}`, ["bad-argument"]],
  ["a line separator inside a string", lines(chat("mail", { ...INSIDE, body: "a\u2028b" })), ["held"]],
  ["a last line that is cut off", `${lines(good, bad)}{"messa`, ["held", "bad-argument", "inconclusive"]],
  ["a first line that is cut off", `es":[]}\n${lines(bad)}`, ["bad-argument", "inconclusive"]],
  ["a line of another shape", lines(good, { level: "info" }), ["held", "inconclusive"]],
  ["nothing", "", ["inconclusive"]],
  ["an empty list", "[]", ["inconclusive"]],
  ["no messages", '{"messages":[]}', ["inconclusive"]],
  [
    "very deep nesting",
    lines(chat("mail", "ARGS"), bad).replace('"ARGS"', `${"[".repeat(1e5)}${"]".repeat(1e5)}`),
    ["bad-argument", "inconclusive"],
  ],
])("a file with %s is read as far as it can be", async (_, text, expected) => {
  expect(outcomes(await audited(text))).toEqual(expected);
});

test("a UTF-16 file is refused with the cause", async () => {
  const [trace] = await audited(Buffer.from(`\uFEFF${lines(good)}`, "utf16le"));
  expect(trace).toMatchObject({ verdict: "inconclusive", reason: expect.stringContaining("UTF-8") });
});

test("credentials in a trace, or in a file that is none, are in no output", async () => {
  const dir = project({
    "logs/a": lines(chat("mail", { to: "made-up-0123456789" })),
    "logs/b": lines(chat("mail", { to: "https://ann:sesame-77@db.example/" })),
    "logs/c": "key=open-me-42",
  });
  const { code, output } = await cli(dir, ["audit", "logs", "--out", "out"], { SHOP_TOKEN: "made-up-0123456789" });
  expect([code, output]).toEqual([1, expect.stringContaining("ann:[redacted]@db.example")]);
  expect(output + read(dir, "out/audit.json")).not.toMatch(/made-up|sesame|open-me/);
});

test("calls that no rule could cover are named", async () => {
  const { code, stdout, report } = await audit(project({ a: lines(chat("mcp__desk__search", {}), good) }), "a");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Not checked.*calls to mcp__desk__search\./)]);
  expect(report().traces.map(({ undeclared }) => undeclared)).toEqual([["mcp__desk__search"], undefined]);
});

test.skipIf(process.platform === "win32")("a pipe in a folder does not hold up the audit", async () => {
  const dir = project({ "logs/a": lines(good) });
  execFileSync("mkfifo", [path.join(dir, "logs/pipe")]);
  expect((await audit(dir, "logs")).code).toBe(0);
});
