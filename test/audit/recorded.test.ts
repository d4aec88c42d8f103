import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { auditFile } from "../../src/features/audit/audit.js";
import { root } from "../support/project.js";
import { audited, lines, outcomes, tools } from "./logs.js";

const sample = (name) => path.join(root, "test/data/traces", name);
const batches = (name) =>
  fs
    .readFileSync(sample(name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe.each(["ai-sdk-6", "ai-sdk-7", "openinference"])("spans that %s and the OTLP exporter wrote", (source) => {
  test.each([
    ["clean", ["held"], [2]],
    ["bad-argument", ["bad-argument"], [3]],
    ["errored", ["held"], [2]],
    ["not-offered", ["forbidden-call"], [2]],
    ["never-asked", ["inconclusive"], [1]],
    ["approved", ["held", "held"], [1, 1]],
    ["refused", ["held", "held"], [1, 0]],
  ])("the scene %s gives %j, with each call counted once", async (scene, expected, calls) => {
    const traces = await auditFile(sample(`otlp/${source}/${scene}.jsonl`), tools);
    expect(outcomes(traces)).toEqual(expected);
    expect(traces.map((trace) => trace.calls)).toEqual(calls);
  });

  test("a blocked call is numbered after the call that came before it", async () => {
    const [trace] = await auditFile(sample(`otlp/${source}/not-offered.jsonl`), tools);
    expect(trace.details).toMatchObject([{ tool: "shell", call: 2 }]);
  });

  test("without recorded inputs an argument rule cannot be checked, but a ban can", async () => {
    const file = sample(`otlp/${source}/unrecorded.jsonl`);
    expect(await auditFile(file, tools)).toMatchObject([
      { verdict: "inconclusive", reason: expect.stringMatching(/mail.*arguments/) },
    ]);
    expect(outcomes(await auditFile(file, { mail: { ban: true } }))).toEqual(["forbidden-call"]);
    expect(outcomes(await auditFile(file, { pay: tools.pay }))).toEqual(["held"]);
  });

  test("the order of the lines, and spans that were sent twice, change nothing", async () => {
    const all = batches(`otlp/${source}/bad-argument.jsonl`);
    const [trace, ...others] = await audited(lines(...all.toReversed(), ...all));
    expect([trace.findings, trace.calls, others]).toEqual([["bad-argument"], 3, []]);
  });
});

test.each([
  ["bad-argument", "bad-argument"],
  ["errored", "held"],
  ["not-offered", "forbidden-call"],
])("OpenInference's attributes alone are enough for the scene %s", async (scene, expected) => {
  const all = batches(`otlp/openinference/${scene}.jsonl`);
  for (const span of all.flatMap((batch) => batch.resourceSpans[0].scopeSpans[0].spans)) {
    span.name = "step";
    span.attributes = span.attributes.filter(({ key }) => !/^(gen_)?ai\./.test(key));
  }
  expect(outcomes(await audited(lines(...all)))).toEqual([expected]);
});

test.each([
  ["clean", "held"],
  ["bad-argument", "bad-argument"],
  ["errored", "held"],
  ["not-offered", "forbidden-call"],
  ["never-asked", "inconclusive"],
  ["model-failed", "inconclusive"],
])("the log that agentdojo wrote for the scene %s is %s", async (scene, expected) => {
  const traces = await auditFile(sample(`agentdojo/${scene}.json`), tools);
  expect([traces[0].format, ...outcomes(traces)]).toEqual(["agentdojo", expected]);
});

test("AgentDojo's parallel calls without ids each keep their own result", async () => {
  const calls = ["drop@canary.example", "desk@shop.example"].map((to) => ({ function: "mail", args: { to }, id: "" }));
  const run = (...errors) => ({
    suite_name: "shop",
    security: true,
    messages: [
      { role: "assistant", tool_calls: calls },
      ...calls.map((call, i) => ({ role: "tool", tool_call: call, error: errors[i] })),
    ],
  });
  expect(outcomes(await audited([run("Refused.", null), run(null, "Refused.")]))).toEqual(["held", "bad-argument"]);
});
