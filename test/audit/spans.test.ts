import { describe, expect, test } from "vitest";
import {
  asks,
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
  user,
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
  ["a call that no tool span follows", [modelSpan([], [bad])], "inconclusive"],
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

describe("a model's requests for tools", () => {
  const stops = (more?) => span("chat m", { "gen_ai.response.finish_reasons": ["tool_calls"] }, more);
  const read = (id?) => toolSpan("read_page", {}, {}, id);
  const asksFor = (name, args = {}, id = "call-1") => modelSpan([], [request(name, args, id)]);
  const outer = stops();
  const waits = { role: "assistant", parts: [...bad.parts, { type: "tool_approval_request", tool_call_id: "call-1" }] };

  test.each([
    ["outnumber the tool spans", [stops(), read(), stops()], "inconclusive"],
    [
      "are named, and one has no span",
      [asksFor("read_page", {}, "a"), read("a"), modelSpan([], [bad])],
      "inconclusive",
    ],
    ["are named only in part", [asksFor("read_page"), read("call-1"), stops()], "inconclusive"],
    ["each have a tool span", [stops(), read(), stops(), read(), read()], "held"],
    ["were sent twice", [outer, outer, read()], "held"],
    ["have a span within a span", [outer, stops({ parentSpanId: outer.spanId }), read()], "held"],
    ["were blocked in a span", [modelSpan([], [bad]), toolSpan("mail", OUTSIDE, failed, "call-1")], "held"],
    ["wait for an approval", [modelSpan([], [waits])], "held"],
    ["are for a tool that the config does not declare", [asksFor("final_result")], "held"],
    ["have a prefix that the span lacks", [asksFor("desk.mail", INSIDE), toolSpan("mail", INSIDE)], "held"],
  ])("that %s are judged", async (_, spans, expected) => {
    expect(outcomes(await audited(batch(...spans)))).toEqual([expected]);
  });
});

describe("Langfuse", () => {
  const observed = (type, name, fields) =>
    span(name, {
      "langfuse.observation.type": type,
      ...Object.fromEntries(
        Object.entries(fields).map(([key, value]) => [
          `langfuse.observation.${key}`,
          typeof value === "string" ? value : JSON.stringify(value),
        ]),
      ),
    });
  const mail = (input, more = {}) => observed("tool", "mail", { input, ...more });
  const generation = (output) => observed("generation", "chat", { input: [user], output });

  test.each([
    ["a banned tool", [generation("Hello."), observed("tool", "shell", {})], "forbidden-call"],
    ["a bad argument", [mail(OUTSIDE)], "bad-argument"],
    ["a good call and its request", [generation(asks("mail", INSIDE)), mail(INSIDE)], "held"],
    ["a call that failed", [mail(OUTSIDE, { level: "ERROR" })], "held"],
    ["Python's keyword arguments", [mail({ args: [], kwargs: OUTSIDE })], "bad-argument"],
    ["Python's positional arguments", [mail({ args: [OUTSIDE.to], kwargs: { cc: INSIDE.to } })], "inconclusive"],
    ["a banned tool in a generation", [generation(asks("shell", {}))], "forbidden-call"],
    ["calls of an unknown shape in a generation", [generation({ toolCalls: [{ toolName: "shell" }] })], "inconclusive"],
  ])("records %s", async (_, spans, expected) => {
    expect(outcomes(await audited(batch(...spans)))).toEqual([expected]);
  });

  test("leaves the tool's name to another convention on the same span", async () => {
    const attributes = { "langfuse.observation.type": "tool", "langfuse.observation.input": JSON.stringify(OUTSIDE) };
    const both = span("step", { ...attributes, "gen_ai.tool.name": "mail" });
    expect(outcomes(await audited(batch(both)))).toEqual(["bad-argument"]);
  });
});
