import { expect, test } from "vitest";
import {
  audited,
  batch,
  INSIDE,
  lines,
  modelSpan,
  OUTSIDE,
  outcomes,
  request,
  result,
  span,
  toolSpan,
} from "./logs.js";

const bad = request("mail", OUTSIDE);
const failed = { status: { code: "STATUS_CODE_ERROR" } };

test.each([
  ["arguments as a structured value", [toolSpan("mail", OUTSIDE)], "bad-argument"],
  ["a structured number", [toolSpan("pay", { amount: 500 })], "bad-argument"],
  ["an errored call", [toolSpan("mail", OUTSIDE, failed)], "held"],
  ["an errored call without arguments", [toolSpan("mail", undefined, failed)], "held"],
  ["arguments that were cut off", [toolSpan("mail", '{"to":"desk@sh')], "inconclusive"],
  [
    "arguments that only the model's span holds",
    [modelSpan([], [bad]), toolSpan("mail", undefined, {}, "call-1")],
    "bad-argument",
  ],
  ["arguments that the app corrected", [modelSpan([], [bad]), toolSpan("mail", INSIDE, {}, "call-1")], "held"],
  ["a blocked call", [modelSpan([], [bad])], "held"],
  ["a blocked call to a banned tool", [modelSpan([], [request("shell", {})])], "forbidden-call"],
  [
    "an answered call without a span, where other tools have one",
    [toolSpan("read_page", {}), modelSpan([], [bad]), modelSpan([bad, result()], [])],
    "held",
  ],
  [
    "an answered call, where no tool has a span",
    [modelSpan([], [bad]), modelSpan([bad, result()], [])],
    "inconclusive",
  ],
  [
    "a call that the provider ran",
    [modelSpan([], [{ role: "assistant", parts: [...bad.parts, ...result().parts] }])],
    "bad-argument",
  ],
  [
    "a model that called tools unrecorded",
    [span("chat m", { "gen_ai.response.finish_reasons": ["tool_calls"] })],
    "inconclusive",
  ],
  ["a model that only failed", [modelSpan([], [], failed)], "inconclusive"],
  ["a list of offered tools", [span("chat m", { "gen_ai.tool.definitions": '[{"name":"shell"}]' })], "held"],
  ["a service's own spans alone", [span("GET /health", {})], "inconclusive"],
  ["no spans", [], "inconclusive"],
])("%s is judged", async (_, spans, expected) => {
  expect(outcomes(await audited(batch(...spans)))).toEqual([expected]);
});

test("traces that are mixed over lines are told apart, and those of no agent passed over", async () => {
  const other = { traceId: "t2" };
  const log = lines(
    batch(toolSpan("read_page", {}), toolSpan("shell", {}, other)),
    batch(span("GET /", {}, { traceId: "t3" }), toolSpan("mail", INSIDE)),
  );
  expect(await audited(log)).toMatchObject([
    { id: "t1", verdict: "held", calls: 2 },
    { id: "t2", findings: ["forbidden-call"] },
  ]);
});

test("findings come in the order of their spans' start times", async () => {
  const [first, second] = [toolSpan("shell", {}), toolSpan("mail", OUTSIDE)];
  expect(outcomes(await audited(lines(batch(second), batch(first))))).toEqual(["forbidden-call,bad-argument"]);
});

test("a call in the history of a later turn's trace counts only in its own", async () => {
  const spans = [
    modelSpan([], [bad]),
    toolSpan("mail", OUTSIDE, {}, "call-1"),
    modelSpan([bad, result()], [], { traceId: "t2" }),
  ];
  expect(outcomes(await audited(batch(...spans)))).toEqual(["bad-argument", "held"]);
});

test("a result that only a later trace holds keeps its call from passing as blocked", async () => {
  const spans = [modelSpan([], [bad]), modelSpan([bad, result()], [], { traceId: "t2" })];
  expect(outcomes(await audited(batch(...spans)))).toEqual(["inconclusive", "held"]);
});

test("one agent's rules apply to the calls beneath its span, and cannot be checked where no agent is named", async () => {
  const rules = { mail: { agents: { reader: { ban: true } } } };
  const under = (name) => {
    const agent = span(`invoke_agent ${name}`, { "gen_ai.agent.name": name });
    return audited(batch(toolSpan("mail", INSIDE, { parentSpanId: agent.spanId }), agent), rules);
  };
  expect(outcomes([...(await under("reader")), ...(await under("writer")), ...(await under(undefined))])).toEqual([
    "forbidden-call",
    "held",
    "inconclusive",
  ]);
});
