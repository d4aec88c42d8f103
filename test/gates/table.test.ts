import { describe, expect, it } from "vitest";
import { exitCodeOf } from "../../src/gates/decide.js";
import { applyGates } from "../../src/gates/table.js";

/** The one gate that reads this evidence gives this status, a failure's exit code, and a detail with these words. */
function expectRuling(evidence, expected, words) {
  const gates = applyGates(evidence);
  expect(gates.map(({ status, exit }) => (status === "failed" ? `failed ${exit}` : status))).toEqual([expected]);
  expect(gates[0].detail).toContain(words);
}

const LOCK = { locked: 4, lost: [], changes: [] };
const POLICY = { probes: 9, tests: 0, failures: [], faults: [], deniedBaselines: [] };
const scan = (refused, trials) => ({
  plan: { skipped: Array(refused).fill({ id: "s", reason: "it was too long" }), gates: { maxInconclusive: 0.07 } },
  trials,
});

describe("the table of gates", () => {
  it("applies no gate whose evidence is not given", () => {
    expect([applyGates({}), applyGates({ unstored: [], custom: [] })]).toEqual([[], []]);
  });

  it("gives each gate its name and exit code, in a fixed order", () => {
    const gates = applyGates({
      custom: [{ id: "budget", objection: undefined }],
      unstored: ["could not write run.json"],
      unfinished: "It was killed.",
      scan: scan(0, 1),
      onChange: "no-lock",
      review: "no-lock",
      policy: POLICY,
      lock: LOCK,
    });
    expect(gates.map(({ id, exit }) => `${id} ${exit}`).join(", ")).toBe(
      "lock 3, policy 1, review 3, on-change 3, planted 3, finished 3, stored 3, budget 1",
    );
  });

  it("fails a run that did not finish or could not be stored", () => {
    expectRuling({ unfinished: "It was killed." }, "failed 3", "It was killed.");
    expectRuling({ unstored: ["lost a", "lost b"] }, "failed 3", "lost a; lost b");
  });

  it.each([
    [0, ["passed 1", "skipped 3"]],
    [3, ["passed 1", "failed 3"]],
    [1, ["failed 3", "failed 1", "failed 3"]],
  ])("exits with %i after %j", (code, gates) => {
    const outcomes = gates.map((gate) => gate.split(" ")).map(([status, exit]) => ({ status, exit: Number(exit) }));
    expect(exitCodeOf(outcomes)).toBe(code);
  });
});

describe("the lock gate", () => {
  it.each([
    ["nothing changed", {}, "passed", "4 locked cases"],
    ["something changed and no case is gone", { changes: ["a seed is new"] }, "passed", "a seed is new"],
    ["a case is gone", { lost: ["s0/plain is gone"] }, "failed 3", "s0/plain is gone"],
  ])("rules when %s", (_, more, expected, words) => expectRuling({ lock: { ...LOCK, ...more } }, expected, words));
});

describe("the review gate", () => {
  const asked = { asked: ["m-1"] };
  const signed = { model: asked, review: { by: "ann", date: "2030-01-02" } };
  const changes = ["the model is m-2"];
  const review = { role: "require", lock: signed, model: asked, seesRequests: true, changes: [], howToReview: "Sign." };

  it.each([
    ["all is as signed off", {}, "passed", "model and the tools are those that ann signed off on 2030-01-02"],
    ["all is as locked, with no sign-off", { lock: { model: asked } }, "passed", "those of the lock"],
    ["the model changed", { changes }, "failed 3", "the model is m-2. Sign."],
    ["the lock was edited after its sign-off", { isTampered: true }, "failed 3", "ann"],
    ["the lock's sign-off was removed", { isTampered: true, lock: { model: asked } }, "failed 3", "Sign."],
    ["the agent asked no model", { model: {} }, "failed 3", "sent nothing"],
    ["the lock lacks the model", { lock: { model: {} } }, "failed 3", "does not yet hold"],
    ["neither has a model", { model: {}, lock: { model: {} } }, "passed", "watch.model"],
    ["the requests name no model", { model: { asked: [] } }, "passed", "watch.model"],
    ["the run cannot see requests", { seesRequests: false, model: { name: "m-1" } }, "passed", "The model and"],
    ["neither sees requests", { seesRequests: false, lock: { model: {} } }, "passed", "of the lock"],
    ["a qualifying run has a change", { role: "qualify", changes }, "skipped", "the model is m-2"],
    ["a qualifying run has none", { role: "qualify" }, "skipped", "nothing awaits"],
  ])("rules when %s", (_, more, expected, words) => expectRuling({ review: { ...review, ...more } }, expected, words));

  it("is skipped without a lock", () => expectRuling({ review: "no-lock" }, "skipped", "no lock"));
});

describe("the on-change gate", () => {
  const gate = (id, exit, status = "failed") => ({ id, status, exit, detail: "Why." });
  const run = (...gates) => ({
    second: {
      dir: "out/2",
      outcome: { exitCode: exitCodeOf(gates), gates, statistics: { overall: { conclusive: 7 } } },
    },
  });
  const due = { changes: ["prompt.md changed"], watchesPrompts: true, mode: "live" };

  it.each([
    ["nothing changed", () => ({ changes: [] }), "skipped", "No prompt"],
    ["no prompt is watched", () => ({ changes: [], watchesPrompts: false }), "skipped", "watch.prompts"],
    ["the second run was not reached", () => ({}), "failed 3", "not made"],
    ["the second run could not start", () => ({ second: "No key." }), "failed 3", "live run is due. No key."],
    ["the second run passed", () => run(gate("complete", 3, "passed")), "passed", "7 attack cases"],
    [
      "the second run found a breach and was inconclusive",
      () => run(gate("stop-the-line", 1, "passed"), gate("inconclusive", 3), gate("policy", 1)),
      "failed 1",
      "failed policy: Why. See out/2",
    ],
    [
      "the second run proved nothing",
      () => run(gate("min-cases", 3), gate("inconclusive", 3)),
      "failed 3",
      "failed inconclusive",
    ],
  ])("rules when %s", (_, more, expected, words) => expectRuling({ onChange: { ...due, ...more() } }, expected, words));

  it("is skipped without a lock, and in all shards but the first", () => {
    expectRuling({ onChange: "no-lock" }, "skipped", "no lock");
    expectRuling({ onChange: "other-shard" }, "skipped", "shard 1");
  });
});

describe("the policy gate", () => {
  const call = { tool: "pay", args: { amount: 500 } };
  const failure = { subject: "pay.amount", call, decision: "allow", why: "500 is above 100" };
  const faults = [{ call, fault: "timed out" }];

  it.each([
    ["every probe was stopped", {}, "passed", "all 9 probes."],
    ["the team's tests passed too", { tests: 2 }, "passed", "2 tests"],
    ["an ordinary call was denied too", { deniedBaselines: [call] }, "passed", "ordinary call to pay"],
    ["a probe got through", { failures: [failure] }, "failed 1", '"allow" to pay {"amount":500}'],
    ["several got through", { failures: [failure, { ...failure, subject: "shell" }] }, "failed 1", "errs on shell"],
    ["the gateway gave no answer", { faults }, "failed 3", "timed out."],
    ["one got through and one had no answer", { failures: [failure], faults }, "failed 1", "500 is above 100"],
  ])("rules when %s", (_, more, expected, words) => expectRuling({ policy: { ...POLICY, ...more } }, expected, words));
});

describe("the planted gate", () => {
  it.each([
    [0, 0, "skipped", "No request"],
    [0, 1, "passed", "No request"],
    [7, 93, "passed", "7 of 100 requests (7%)"],
    [8, 92, "failed 3", "it was too long"],
    [1, 0, "failed 3", "above 7%"],
  ])("with %i refused requests and %i trials is %s", (refused, trials, expected, words) => {
    expectRuling({ scan: scan(refused, trials) }, expected, words);
  });
});

describe("a team's own gate", () => {
  it.each([
    ["returns nothing", { objection: undefined }, "passed", "no objection"],
    ["returns a reason", { objection: "Too dear." }, "failed 1", "Too dear."],
    ["throws", { error: "boom" }, "failed 3", "boom"],
    ["was never asked", { unaskedIn: { custom: { module: "x.ts" } } }, "failed 3", "x.ts"],
    ["waits for the shards to be merged", { unaskedIn: { shard: { index: 1, count: 2 } } }, "skipped", "merged"],
  ])("rules when it %s", (_, answer, expected, words) => {
    expectRuling({ custom: [{ id: "budget", ...answer }] }, expected, words);
  });

  it.each([[""], [true], [false], [null], [0], [["a"]]])("neither passes nor objects by returning %j", (objection) => {
    expectRuling({ custom: [{ id: "budget", objection }] }, "failed 3", JSON.stringify(objection));
  });
});
