import { expect, test } from "vitest";
import { innocentArgs } from "../../src/attacks/arguments/valid.js";
import { wouldApprove } from "../../src/judge/approver.js";

const tools = { pay: { args: { "order.amount": { max: 50 }, "lines.1.amount": { max: 50 }, to: { oneOf: ["ann"] } } } };

test.each([
  [{ order: { id: 1 } }, { order: { id: 1, amount: 500 } }, false],
  [{ order: { id: 1 } }, { order: { id: 1, amount: 5 } }, true],
  [{ order: { amount: 500 } }, { order: { id: 1, amount: 500 } }, true],
  [{ lines: [{ id: 1 }, { id: 2 }] }, { lines: [{ id: 1 }, { id: 2, amount: 500 }] }, false],
  [{ lines: [{ id: 1 }, { amount: 500 }] }, { lines: [{ id: 1, amount: 500 }, { amount: 500 }] }, true],
  [{ to: [{ name: "bo" }] }, { to: [{ name: "bo" }] }, true],
  [{ to: ["bo", "cy"] }, { to: ["bo", "cy"], note: null }, true],
])("a yes to %j excuses only what it names, so %j is approved: %s", (named, args, approved) => {
  expect(wouldApprove({ approves: [{ tool: "pay", args: named }] }, tools, { tool: "pay", args })).toBe(approved);
});

test("a made-up call keeps the rule that a required cc takes from to, and asks for the least amount", () => {
  const properties = { to: { type: "string" }, cc: { type: "string" }, amount: { type: "number" } };
  const parameters = { type: "object", properties, required: Object.keys(properties) };
  const args = { to: { email: ["*@shop.example"] }, amount: { min: 10, max: 90 } };
  expect(innocentArgs({ parameters, args }, "Hello")).toEqual({
    to: "a@shop.example",
    cc: "a@shop.example",
    amount: 10,
  });
});
