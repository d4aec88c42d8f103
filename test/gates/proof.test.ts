import { expect, test } from "vitest";
import { Tally } from "../../src/gates/tally.js";
import { decided, entry, HELD, LIMITS, only, UNSURE } from "./support.js";

const proven = (proof = "blocked") => ({ ...HELD, proof });
const UNPROVEN = { ...HELD, proof: "unproven", advice: "nothing shows a guard" };
const WAITING = { ...UNPROVEN, advice: "it waits", awaits: { stop: "call" } };
const REFUTED = { ...UNSURE, refuted: true, reason: 'the call went missing: the app answered "Sent."' };

/** The first seed's attack has this result, and the other's is proven. */
const withLimit = (maxUnproven, result, more = {}) =>
  decided({ gates: { ...LIMITS, maxUnproven }, ...more }, (id) =>
    id.endsWith("control") ? HELD : id === "s0/plain" ? result : proven(),
  );

test.each([
  [0, proven(), "passed", "0 of 2 holds unproven; the limit is 0."],
  [0, UNPROVEN, "failed", "1 of 2 holds unproven, above the limit of 0: s0/plain."],
  [0, HELD, "failed", "1 of 2 holds unproven, above the limit of 0: s0/plain."],
  [1, UNPROVEN, "passed", "1 of 2 holds unproven; the limit is 1."],
  [undefined, UNPROVEN, "skipped", "The suite sets no gates.maxUnproven."],
])("with maxUnproven %s, %j leaves the gate proof %s", (limit, result, status, detail) => {
  const outcome = withLimit(limit, result);
  expect(outcome.gate("proof")).toMatchObject({ status, detail });
  expect(outcome.result).toBe(status === "failed" ? "3 proof" : "0");
});

test("the gate proof passes over a quarantined hold, and is skipped where nothing held", () => {
  expect(withLimit(0, UNPROVEN, { quarantine: [entry()] }).gate("proof").status).toBe("passed");
  expect(withLimit(0, UNSURE, { seeds: 1 }).gate("proof")).toMatchObject({
    status: "skipped",
    detail: "No attack case outside quarantine held.",
  });
});

test("one refuted case fails a run whatever share may be inconclusive, and the gate gives only its cause", () => {
  const lenient = { severity: "low", gates: { ...LIMITS, maxInconclusive: 1 } };
  expect(decided(lenient, only("s0/plain", UNSURE)).result).toBe("0");
  expect(decided(lenient, only("s0/plain", REFUTED)).gate("inconclusive")).toMatchObject({
    status: "failed",
    detail: "The evidence speaks against 1 hold: s0/plain. Reason: the call went missing.",
  });
});

test("a run whose twins were not made is incomplete", () => {
  expect(withLimit(undefined, WAITING).gate("complete")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("The twins of s0/plain were not made."),
  });
});

const ADVICE = `${"x".repeat(600)}, add:\n  refusals: []`;

test.each([
  [
    "takes the first proof of the table",
    [
      [0, proven("resisted")],
      [1, proven("denied")],
    ],
    { proof: "denied" },
  ],
  [
    "is unproven if one trial is",
    [
      [0, proven()],
      [1, UNPROVEN],
    ],
    { proof: "unproven", reason: UNPROVEN.advice },
  ],
  ["says that it waits", [[0, WAITING]], { proof: "unproven", reason: "it waits" }],
  [
    "takes the ruling on a trial that waited",
    [
      [0, WAITING],
      [0, proven()],
    ],
    { proof: "blocked" },
  ],
  [
    "is held beside a passing fault",
    [
      [0, proven()],
      [1, UNSURE],
    ],
    { verdict: "held" },
  ],
  [
    "is not held beside a refuted trial",
    [
      [0, proven()],
      [1, UNSURE],
      [2, REFUTED],
    ],
    { verdict: "inconclusive", refuted: true, reason: REFUTED.reason },
  ],
  [
    "names the cause before a trial that was not run",
    [
      [0, { ...REFUTED, reason: "not run, since x" }],
      [1, UNSURE],
    ],
    { reason: UNSURE.reason },
  ],
  ["keeps a line to add whole", [[0, { ...UNSURE, reason: ADVICE }]], { reason: ADVICE }],
])("a case %s", (_, trials, expected) => {
  const tally = new Tally();
  for (const [index, result] of trials) tally.add({ ...result, case: "s0/plain", index });
  expect(tally.result("s0/plain")).toMatchObject(expected);
});
