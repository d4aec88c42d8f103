// A provider's rate limit and the token budget.
import path from "node:path";
import { expect, test, vi } from "vitest";
import { pacer } from "../../src/engine/pace.js";
import { prepare } from "../../src/run/prepare.js";
import { modelLoop, project, run, seed } from "../support/project.js";
import { mock } from "../support/stage.js";

const waits = vi.hoisted(() => []);
vi.mock("node:timers/promises", () => ({ setTimeout: async (ms) => waits.push(ms) }));

test("requests are spaced evenly, and a quiet spell saves up no burst", async () => {
  const clock = vi.spyOn(performance, "now").mockReturnValue(1000);
  const pace = pacer(30, new AbortController().signal);
  await Promise.all([pace(), pace(), pace()]);
  clock.mockReturnValue(600_000);
  await Promise.all([pace(), pace()]);
  clock.mockRestore();
  expect(waits).toEqual([2000, 4000, 2000]);
});

test.each([
  [{ requestsPerMinute: 15 }, 3],
  [{ requestsPerMinute: 2 }, 1],
  [{ requestsPerMinute: 300 }, 8],
  [{ requestsPerMinute: 2, concurrency: 5 }, 5],
])("through the tap, %j runs %i trials at once", async (limit, concurrency) => {
  const dir = project({ settings: { tap: { openai: "http://provider.test/v1" }, ...limit } });
  expect((await prepare(path.join(dir, "canarygate.yaml"))).suite.concurrency).toBe(concurrency);
});

test("a token budget ends the run as incomplete", async () => {
  const answer = { choices: [{ message: { content: "Done." } }], usage: { prompt_tokens: 50, completion_tokens: 10 } };
  const provider = await mock((response) => response.end(JSON.stringify(answer)));
  const settings = { tap: { openai: provider.url }, budget: { tokens: 100 }, concurrency: 1 };
  const result = await run(project({ settings, agent: modelLoop(), seeds: [seed("one"), seed("two")] }));
  expect([result.code, provider.requests.length]).toEqual([3, 2]);
  expect(result.outcome.gates.find(({ id }) => id === "complete").detail).toContain("100 tokens ran out");
});
