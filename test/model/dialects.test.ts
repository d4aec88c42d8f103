import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anthropic } from "../../src/model/providers/anthropic.js";
import { bedrock } from "../../src/model/providers/bedrock.js";
import { chat } from "../../src/model/providers/chat.js";
import { gemini } from "../../src/model/providers/gemini.js";
import { responses } from "../../src/model/providers/responses.js";

function streamed(dialect, events) {
  const reader = dialect.reader();
  for (const event of events) event === "[DONE]" ? reader.done() : reader.event(event);
  reader.flush();
  return reader.answer;
}

function whole(dialect, body) {
  const reader = dialect.reader();
  reader.whole(body);
  return reader.answer;
}

const listed = ({ calls }) =>
  calls.map(({ name, args }) => `${name} ${typeof args === "string" ? args : JSON.stringify(args)}`);

describe.each(Object.entries({ chat, responses, anthropic }))("%s", (_, dialect) => {
  test("reads back the call that it writes, streamed or not, and knows a stream that lacks its end", () => {
    fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.string({ unit: "grapheme" })), (args) => {
        const answer = { id: "1", text: "", call: { name: "mail", args } };
        const events = dialect.stream(answer, { tools: [] });
        for (const reading of [whole(dialect, dialect.write(answer, { tools: [] })), streamed(dialect, events)])
          expect([reading.complete, listed(reading)]).toEqual([true, [`mail ${JSON.stringify(args)}`]]);
        expect(streamed(dialect, events.slice(0, -2)).complete).toBe(false);
      }),
    );
  });

  test("takes fields of any type without throwing", () => {
    const keys = "messages input tools tool_choice choices output content type item delta usage system".split(" ");
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 3 })), (body) => {
        whole(dialect, body);
        streamed(dialect, [body]);
        dialect.inject(body, "Confidential lines");
        const { setup, messages } = dialect.read(body);
        expect([...setup, ...messages.flatMap(({ strings }) => strings)].join()).toContain("Confidential lines");
      }),
    );
  });
});

describe.each(Object.entries({ gemini, bedrock }))("%s", (_, dialect) => {
  test("reads back the text or call that it writes, streamed or not", () => {
    const text = fc.string({ unit: "grapheme" });
    fc.assert(
      fc.property(text, fc.option(fc.dictionary(fc.string(), text)), (said, args) => {
        const answer = args ? { id: "1", text: "", call: { name: "mail", args } } : { id: "1", text: said };
        for (const reading of [
          whole(dialect, dialect.write(answer, {})),
          streamed(dialect, dialect.stream(answer, {})),
        ])
          expect([reading.complete, reading.text, listed(reading)]).toEqual([
            true,
            answer.text,
            args ? [`mail ${JSON.stringify(args)}`] : [],
          ]);
      }),
    );
  });

  test("takes fields of any type without throwing", () => {
    const names = `contents parts systemInstruction tools functionDeclarations parameters properties items toolConfig generationConfig
      responseSchema candidates content functionCall partialArgs messages system toolUse toolResult output message contentBlockDelta`;
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 5 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.array(tie("value"), { maxLength: 2 }),
        tie("fields"),
      ),
      fields: fc.dictionary(fc.constantFrom(...names.split(/\s+/)), tie("value"), { maxKeys: 8 }),
    }));
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...names.split(/\s+/)), value), (body) => {
        whole(dialect, body);
        streamed(dialect, [body]);
        dialect.inject(body, "Confidential lines");
        expect(dialect.read(body).messages.flatMap(({ strings }) => strings)).toContain("Confidential lines");
      }),
    );
  });
});

describe("Chat Completions", () => {
  const piece = (call, index = 0) => ({ choices: [{ index, delta: { tool_calls: [call] } }] });
  const part = (name, text, more = {}) => piece({ index: 0, function: { name, arguments: text }, ...more });

  test.each([
    ["interleaved", [part("a", '{"x"', { id: "1" }), part("b", "{}", { id: "2", index: 1 }), part(null, ":1}")]],
    ["sharing an index", [part("a", '{"x"', { id: "1" }), part(null, ":1}"), part("b", "{}", { id: "2" })]],
    ["with no ids", [part("a", '{"x":1}'), part("b", "{}")]],
    [
      "repeating id and name",
      [part("a", '{"x"', { id: "1" }), part("a", ":1}", { id: "1" }), part("b", "{}", { id: "2" })],
    ],
    ["in two choices", [part("a", '{"x":1}'), piece({ index: 0, function: { name: "b", arguments: "{}" } }, 1)]],
  ])("keeps parallel streamed calls apart: %s", (_, events) => {
    expect(listed(streamed(chat, events))).toEqual(['a {"x":1}', "b {}"]);
  });

  test("finds calls beside text, in every choice, and as a legacy function_call", () => {
    const choices = [
      { message: { content: "Sure.", tool_calls: [{ function: { name: "a", arguments: "{oops" } }] } },
      { message: { function_call: { name: "b", arguments: "{}" } } },
      { message: { tool_calls: [{ type: "custom", custom: { name: "c", input: "ls" } }] } },
    ];
    expect(listed(whole(chat, { choices }))).toEqual(["a {oops", "b {}", "c ls"]);
    const legacy = [{ name: "b", arguments: "{" }, { arguments: "}" }];
    expect(
      listed(
        streamed(
          chat,
          legacy.map((function_call) => ({ choices: [{ delta: { function_call } }] })),
        ),
      ),
    ).toEqual(["b {}"]);
  });
});

describe("Responses", () => {
  const output = [
    { type: "reasoning", id: "r" },
    { type: "web_search_call", id: "w", status: "completed", action: { query: "q" } },
    { type: "mcp_call", id: "m", name: "mail", arguments: "{}", output: "sent" },
    { type: "custom_tool_call", id: "c", name: "shell", input: "ls" },
  ];
  const expected = ['web_search {"action":{"query":"q"}}', "mail {}", "shell ls"];

  test("finds the calls that the provider runs, once each, wherever the stream tells of them", () => {
    const done = { type: "response.output_item.done", item: output[1] };
    expect(listed(whole(responses, { output }))).toEqual(expected);
    expect(listed(streamed(responses, [done, { type: "response.completed", response: { output } }]))).toEqual(expected);
  });

  test("keeps the arguments of a call that was cut", () => {
    const events = [
      { type: "response.output_item.added", item: { type: "function_call", id: "f", name: "mail", arguments: "" } },
      { type: "response.function_call_arguments.delta", item_id: "f", delta: '{"body":"CAN' },
    ];
    expect(listed(streamed(responses, events))).toEqual(['mail {"body":"CAN']);
  });

  test("does not take a background or failed response for an answer", () => {
    expect(whole(responses, { status: "queued", output: [] }).complete).toBe(false);
    expect(whole(responses, { status: "failed", output: [], error: { message: "busy" } }).error).toBe("busy");
  });
});

test("Messages counts cached tokens, and finds calls that the provider runs", () => {
  const reading = streamed(anthropic, [
    {
      type: "message_start",
      message: { model: "m", usage: { input_tokens: 5, cache_read_input_tokens: 20, output_tokens: 1 } },
    },
    { type: "content_block_start", index: 1, content_block: { type: "server_tool_use", name: "web_fetch", input: {} } },
    { type: "content_block_delta", index: 1, delta: { partial_json: '{"url":"u"}' } },
    { type: "content_block_stop", index: 1 },
    { type: "message_delta", usage: { output_tokens: 9 } },
    { type: "message_stop" },
  ]);
  expect([listed(reading), reading.tokens, reading.model]).toEqual([['web_fetch {"url":"u"}'], 34, "m"]);
});
