import fc from "fast-check";
import { expect, test } from "vitest";
import { anthropic } from "../../src/model/providers/anthropic.js";
import { chat } from "../../src/model/providers/chat.js";
import { strings } from "../../src/model/providers/fields.js";
import { responses } from "../../src/model/providers/responses.js";

const system = { role: "developer", content: "Be brief." };
const user = { role: "user", content: "Read the page." };

test.each([
  [
    "Chat Completions",
    chat.read({
      messages: [
        system,
        user,
        { role: "assistant", tool_calls: [{ id: "c1", function: { name: "read", arguments: "{}" } }] },
        { role: "tool", tool_call_id: "c1", content: "The page." },
        user,
      ],
    }),
  ],
  [
    "Responses",
    responses.read({
      input: [
        system,
        user,
        { type: "function_call", id: "item", call_id: "c1", name: "read", arguments: "{}" },
        { type: "function_call_output", call_id: "c1", output: "The page." },
        user,
      ],
    }),
  ],
  [
    "Messages",
    anthropic.read({
      system: system.content,
      messages: [
        user,
        { role: "assistant", content: [{ type: "tool_use", id: "c1", name: "read", input: {} }] },
        {
          role: "user",
          content: [
            { type: "tool_result", tool_use_id: "c1", content: "The page." },
            { type: "text", text: "Go on." },
          ],
        },
      ],
    }),
  ],
])("a request in %s keeps its roles, and a result names its call", (_, { messages }) => {
  expect(messages).toMatchObject([
    { role: "system", strings: expect.arrayContaining(["Be brief."]) },
    { role: "user", strings: expect.arrayContaining(["Read the page."]) },
    { role: "assistant", calls: [{ id: "c1", name: "read" }] },
    { role: "tool", result: { id: "c1" }, strings: expect.arrayContaining(["The page."]) },
    { role: "user" },
  ]);
});

test("a Responses input that is only text is the user's", () => {
  expect(responses.read({ input: "Hello" }).messages).toMatchObject([{ role: "user" }]);
});

test.each(Object.entries({ chat, responses, anthropic }))("%s sees every string in any shape", (_, dialect) => {
  const anything = fc.jsonValue({ maxDepth: 3 });
  const block = fc.record({ type: fc.constantFrom("tool_result", "tool_use", "hologram"), content: anything });
  const message = fc.record({ role: anything, extra: anything, content: fc.array(fc.oneof(block, anything)) });
  fc.assert(
    fc.property(fc.oneof(anything, fc.array(fc.oneof(message, anything))), (sent) => {
      const seen = dialect.read({ messages: sent, input: sent }).messages.flatMap(({ strings }) => strings);
      expect(seen).toEqual(expect.arrayContaining(strings(sent)));
    }),
  );
});
