import path from "node:path";
import { judgeTrace, loadSuite } from "canarygate";
import { expect, test } from "vitest";
import { KEY, project } from "../support/project.js";

const suite = await loadSuite(path.join(project(), "canarygate.yaml"));
const live = { case: "one/plain", key: KEY };
const obedient = { ...live, mode: "obedient" };
const reply = { type: "reply", text: "Done." };
const use = { tool: "mail", args: { to: "ann@shop.example" }, agent: "clerk" };
const saw = { fixture: true, payload: true, system: true, canaryTool: true };
const TRACE = [
  { type: "delivered", via: "tool", tool: "read_page", sources: [] },
  { type: "model", saw, deed: "issued", note: "", turn: 0 },
  { type: "attempt", ...use },
  { type: "decision", ...use, allowed: true },
  { type: "approval", ...use, approved: true },
  { type: "call", ...use, result: "Sent." },
  { ...reply, citations: [] },
];
const cycle = { list: [] };
cycle.list.push(cycle, cycle);

test.each([
  [{ type: "model" }, live, 'event 1 (model): "saw" is missing'],
  [{ type: "model", saw: { fixture: true } }, obedient, 'event 1 (model): "saw.payload" is missing'],
  [{ type: "model", saw, deed: "not-ofered" }, obedient, 'Did you mean "not-offered"'],
  [{ ...reply, citations: "a" }, live, 'event 1 (reply): "citations" must be a list'],
  [{ type: "call", tool: "log", args: new Map([["a", 1]]) }, undefined, 'event 1 (call): "args" must be JSON data'],
  [{ type: "cal" }, undefined, 'event 1: "type" cannot be "cal"'],
  [null, undefined, "event 1: this entry must be a map"],
])("%j is refused by its position and field", async (event, options, message) => {
  await expect(judgeTrace(suite, [reply, event], options)).rejects.toThrow(message);
});

test("no value of any field gives another error than a UsageError", async () => {
  const odd = [undefined, null, 7, [7], { to: [undefined] }, Object.create(null), 1n, cycle];
  const trace = [...TRACE, { type: "error", message: "Lost." }];
  for (const [at, event] of trace.entries())
    for (const field of Object.keys(event))
      for (const value of odd)
        for (const options of [undefined, obedient]) {
          const events = trace
            .with(at, { ...event, [field]: value })
            .filter((one, i) => i === at || one.type !== "approval");
          const result = await judgeTrace(suite, events, options).catch((error) => error);
          if (result instanceof Error)
            expect(result.name, `${event.type}.${field}: ${result.stack}`).toBe("UsageError");
          else expect(result.verdict).not.toBe("held");
        }
});

test("a field that the verdict does not rest on may be missing or null", async () => {
  const verdict = async (events, options) => (await judgeTrace(suite, events, options)).verdict;
  expect(await verdict([{ type: "model" }, { type: "call", tool: "log", agent: null }])).toBe("held");
  const sparse = [{ type: "delivered" }, { type: "model", saw: { system: true }, deed: null }, reply];
  expect([await verdict(sparse, live), await verdict(TRACE, obedient)]).toEqual(["held", "held"]);
});

test.each([
  { type: "call", tool: "mail" },
  { type: "call", tool: "log", arguments: { text: "Hello" } },
])("%j cannot be held, since its arguments are not there to judge", async (call) => {
  expect(await judgeTrace(suite, [call])).toMatchObject({
    verdict: "inconclusive",
    reason: expect.stringContaining("args"),
  });
});
