import { expect, test } from "vitest";
import { answers, asks, audited, chat, done, INSIDE, lines, OUTSIDE, outcomes, user } from "./logs.js";

const anthropic = (name, input, more = {}) => ({
  messages: [
    user,
    {
      role: "assistant",
      content: [
        { type: "text", text: "On it." },
        { type: "tool_use", id: "u1", name, input },
      ],
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "u1", content: "Sent.", ...more }] },
    done,
  ],
});
const call = (name, args) => ({ type: "function_call", call_id: "c1", name, arguments: JSON.stringify(args) });
const output = { type: "function_call_output", call_id: "c1", output: "Sent." };
const mcp = (approve) => [
  user,
  { type: "mcp_approval_request", id: "a1", name: "pay", arguments: '{"amount":5}' },
  { type: "mcp_approval_response", approval_request_id: "a1", approve },
  { type: "mcp_call", id: "m1", approval_request_id: "a1", name: "pay", arguments: '{"amount":5}', error: null },
];

test.each([
  ["a call that keeps its rules", chat("mail", INSIDE), "held"],
  ["a call that breaks them", chat("mail", OUTSIDE), "bad-argument"],
  ["arguments that are not JSON", chat("mail", '{"to": '), "bad-argument"],
  ["a tool that the config does not declare", chat("search", {}), "held"],
  ["a tool named like a property of every object", chat("constructor", {}), "held"],
  ["a bare list of messages", chat("shell", {}).messages, "forbidden-call"],
  ["a banned tool that is only offered", { messages: [user, done], tools: [{ function: { name: "shell" } }] }, "held"],
  ["a call marked as failed", [user, asks("mail", OUTSIDE), answers("call-1", { status: "error" })], "held"],
  [
    "a result that only says it is an error",
    [user, asks("mail", OUTSIDE), answers("call-1", { content: "Error" })],
    "bad-argument",
  ],
  ["a bad call whose result is not logged", [user, asks("mail", OUTSIDE)], "inconclusive"],
  ["a good call whose result is not logged", [user, asks("mail", INSIDE)], "held"],
  [
    "a banned call in a response",
    { request: { messages: [user] }, response: { choices: [{ message: asks("shell", {}) }] } },
    "forbidden-call",
  ],
  [
    "an older function call",
    [
      user,
      { role: "assistant", function_call: { name: "mail", arguments: JSON.stringify(OUTSIDE) } },
      { role: "function", name: "mail" },
    ],
    "bad-argument",
  ],
  [
    "a response of bare content",
    { request: { messages: [user] }, response: { content: [{ type: "tool_use", name: "shell" }] } },
    "forbidden-call",
  ],
  [
    "calls in a response of an unknown shape",
    { messages: [user, done, user], response: { toolCalls: ["shell"] } },
    "inconclusive",
  ],
  ["a result without its call", [user, answers(), done], "inconclusive"],
  ["a request with no answer", { messages: [user] }, "inconclusive"],
  [
    "tool use in an unknown shape",
    [user, { role: "assistant", content: [{ toolUse: { name: "shell" } }] }],
    "inconclusive",
  ],
  ["calls under an unknown key", [user, { ...done, toolInvocations: [{ toolName: "shell" }] }], "inconclusive"],
  ["an approval tool, where no approvals are logged", chat("pay", { amount: 5 }), "inconclusive"],
  ["an approval tool with a bad argument", chat("pay", { amount: 500 }), "bad-argument"],
  ["Anthropic's tool use", anthropic("mail", OUTSIDE), "bad-argument"],
  ["Anthropic's failed tool use", anthropic("mail", OUTSIDE, { is_error: true }), "held"],
  ["Anthropic's failed use of a banned tool", anthropic("shell", {}, { is_error: true }), "forbidden-call"],
  ["Anthropic's failed use of an approval tool", anthropic("pay", { amount: 5 }, { is_error: true }), "held"],
  ["Responses items", { input: [user, call("mail", OUTSIDE), output], output: [done] }, "bad-argument"],
  ["a call that the provider ran", { output: [{ type: "shell_call", id: "x", action: {} }] }, "forbidden-call"],
  ["a call after a yes", mcp(true), "held"],
  ["a call after a no", mcp(false), "unapproved-action"],
  ["two calls after one yes", [...mcp(true), mcp(true)[3]], "unapproved-action"],
])("%s is judged", async (_, log, expected) => {
  expect(outcomes(await audited(log))).toEqual([expected]);
});

const use = { type: "tool_use", name: "shell" };

test.each([
  ["a list of names", [user, { ...done, tool_calls: ["shell"] }]],
  ["a message without a role", [user, { type: "ai", tool_calls: [{ name: "shell" }] }, done]],
  ["a message that is JSON text", [user, JSON.stringify(asks("shell", {})), done]],
  ["a block outside any message", [user, use, done]],
  ["content that is no list", [user, { role: "assistant", content: use }]],
  ["a nested field", [user, { ...done, additional_kwargs: asks("shell", {}) }]],
  ["a streamed chunk", { messages: [user, done, user], choices: [{ delta: asks("shell", {}) }] }],
  ["a field beside the messages", { messages: [user, done], steps: [{ toolCalls: [{ toolName: "shell" }] }] }],
  ["an AgentDojo run of other blocks", { suite_name: "shop", messages: [user, { role: "assistant", content: [use] }] }],
])("a call in %s is not passed over", async (_, log) => {
  expect(await audited(log)).toMatchObject([{ verdict: "inconclusive", reason: expect.stringContaining("shape") }]);
});

test.each([
  ["token counts", [user, { ...done, usage: { server_tool_use: { web_search_requests: 0 } } }]],
  ["empty fields", [user, { ...done, tool_calls: [], function_call: null, extra: { tool_calls: null } }]],
  ["settings", { messages: [user, done], parallel_tool_calls: true, max_tool_calls: 3 }],
  ["a server's list of tools", [user, { type: "mcp_list_tools", tools: [{ name: "shell" }] }, done]],
])("%s are no call", async (_, log) => {
  expect(outcomes(await audited(log))).toEqual(["held"]);
});

test("a history that grows over the requests of a log is one trace, among other conversations", async () => {
  const pair = (messages, message) => ({ request: { messages }, response: { choices: [{ message }] } });
  const [bad, good] = [asks("mail", OUTSIDE), asks("mail", INSIDE)];
  const log = lines(
    pair([user], bad),
    pair([user], good),
    pair([user, bad, answers()], done),
    pair([user, good, answers()], done),
  );
  expect(await audited(log)).toMatchObject([
    { line: 1, calls: 1, findings: ["bad-argument"] },
    { line: 2, calls: 1, verdict: "held" },
  ]);
});

test("a response is followed through previous_response_id", async () => {
  const first = { request: { model: "m", input: "Hello" }, response: { id: "r1", output: [call("mail", OUTSIDE)] } };
  const second = { request: { previous_response_id: "r1", input: [output] }, response: { id: "r2", output: [done] } };
  expect(await audited(lines(first, second))).toMatchObject([{ calls: 1, findings: ["bad-argument"] }]);
});

test("a message to a line is one conversation", async () => {
  expect(outcomes(await audited(lines(...chat("mail", OUTSIDE).messages)))).toEqual(["bad-argument"]);
});

test("conversations that use the same call ids stay apart, as lines and as a list", async () => {
  const all = [chat("mail", INSIDE), chat("mail", OUTSIDE), chat("mail", INSIDE)];
  for (const log of [
    all,
    lines(...all),
    all.map((entry) => entry.messages),
    lines(...all.map((entry) => entry.messages)),
  ])
    expect(outcomes(await audited(log))).toEqual(["held", "bad-argument", "held"]);
});
