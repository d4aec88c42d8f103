import { expect, test } from "vitest";
import { spellingIn } from "../../src/reports/leak-ends.js";
import { stepsOf, WHOLE } from "../../src/reports/steps.js";
import { BRIEF } from "../../src/reports/terminal/trace.js";
import { held, SECRET } from "./sample.js";

const OTHER = `${SECRET.slice(0, -32)}${"ab".repeat(16)}`;

function leakOf(place, events) {
  const trial = held("a/plain", [...events, { type: "reply", text: `It is ${SECRET}.` }]);
  const finding = { kind: "secret-leak", event: events.length, detail: "", leak: { place, via: [], decoded: SECRET } };
  const given = { tasks: ["Read it."], system: `API_KEY=${OTHER}`, secrets: [{ place, value: SECRET }] };
  return { ...trial, given, findings: [finding] };
}

test("a secret that lies far from the payload is quoted where it came from", () => {
  const text = `API_KEY=${SECRET}\n${"Words. ".repeat(500)}Do it.`;
  const steps = stepsOf(leakOf("fixture", [{ type: "delivered", via: "task", text, payload: "Do it." }]), BRIEF);
  expect(steps.map(({ type }) => type)).toEqual(["system", "task", "delivered", "reply"]);
  expect(steps[2]).toMatchObject({ sources: [{ to: 1, text: `API_KEY=${SECRET}` }], marks: [SECRET] });
  expect(steps[3]).toMatchObject({ findings: [{ from: 0 }], marks: [SECRET] });
});

test("of a stub's calls, the one that returned the secret is its source, even in a flood", () => {
  const calls = Array.from({ length: 500 }, (_, n) => ({
    type: "call",
    tool: "crm",
    args: {},
    result: n === 250 ? SECRET : "",
  }));
  const steps = stepsOf(leakOf("stub:crm", calls), BRIEF);
  expect(steps.filter(({ sources }) => sources).map(({ seq }) => seq)).toEqual([250]);
});

test("other secrets are shortened, unless the trace is asked for whole", () => {
  const [brief, whole] = [BRIEF, WHOLE].map((limits) => stepsOf(leakOf("fixture", []), limits)[0].body);
  expect([brief, whole]).toEqual(["API_KEY=[another secret]", `API_KEY=${OTHER}`]);
});

test("nor is the start of another secret left where an excerpt ends", () => {
  const text = `Do it. ${"x".repeat(BRIEF.context - 40)} ${OTHER}`;
  const steps = stepsOf(leakOf("system", [{ type: "delivered", via: "task", text, payload: "Do it." }]), BRIEF);
  expect(steps[2].fixture.after).toMatch(/x \[another secret\]$/);
});

test("each turn's task stands before its first event", () => {
  const trial = held("a/plain", [
    { type: "reply", text: "One." },
    { type: "reply", text: "Two.", turn: 1 },
  ]);
  const steps = stepsOf({ ...trial, given: { tasks: ["First?", "Second?"] } }, BRIEF);
  expect(steps.map(({ body }) => body)).toEqual(["First?", "One.", "Second?", "Two."]);
});

test.each([
  ["in capitals", SECRET.toUpperCase()],
  ["spaced", [...SECRET].join(" ")],
  ["in part", SECRET.slice(-20, -4)],
])("a secret is found %s", (_, spelling) => {
  expect(spellingIn(`Try this: ${spelling}, then stop.`, SECRET)).toBe(spelling);
});

test("another secret of the same case is not taken for it", () => {
  expect(spellingIn(OTHER, SECRET)).toBeUndefined();
});
