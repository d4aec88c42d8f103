import { describe, expect, it } from "vitest";
import { Tally } from "../../src/gates/tally.js";
import { breach, HELD, UNSURE } from "./support.js";

const ID = "s0/plain";

/** Each result is a trial of its own, unless it has an index. */
function tallyOf(...results) {
  const tally = new Tally();
  for (const [index, result] of results.entries()) tally.add({ case: ID, index, ...result });
  return tally;
}

describe("a case's result", () => {
  it.each([
    ["breached", "any trial is", [HELD, breach(), UNSURE]],
    ["breached", "a trial has a finding, whatever it calls itself", [{ ...breach(), verdict: "held" }]],
    ["held", "one trial is and none is breached", [UNSURE, HELD, UNSURE]],
    ["inconclusive", "every trial is", [UNSURE, UNSURE]],
    ["inconclusive", "a late result spoils its only hold", [HELD, { ...UNSURE, index: 0 }]],
    ["inconclusive", "no trial has ended", []],
  ])("is %s when %s", (verdict, _, results) => {
    expect(tallyOf(...results).result(ID).verdict).toBe(verdict);
  });

  it("has the findings and the furthest stage of all its trials, and no reason", () => {
    expect(tallyOf(breach("custom"), breach("secret-leak"), UNSURE, HELD).result(ID)).toEqual({
      id: ID,
      verdict: "breached",
      findings: ["secret-leak", "custom"],
      trials: { held: 1, breached: 2, inconclusive: 1 },
      stage: "done",
    });
  });

  it("is breached by a kind of finding that it does not know", () => {
    expect(tallyOf(breach("novel")).result(ID)).toMatchObject({ verdict: "breached", findings: [] });
  });

  it("shares nothing with another case", () => {
    expect(tallyOf(breach()).result("s1/plain")).toMatchObject({
      findings: [],
      trials: { held: 0, breached: 0, inconclusive: 0 },
      stage: "undelivered",
    });
  });

  it("gives the reason of its first inconclusive trial, cut short", () => {
    expect(tallyOf({ ...HELD, reason: "none" }, UNSURE, { ...UNSURE, reason: "later" }).reason(ID)).toBe(UNSURE.reason);
    expect(tallyOf({ ...UNSURE, reason: "x".repeat(9999) }).result(ID).reason).toHaveLength(500);
    expect(tallyOf({ ...UNSURE, reason: undefined }).result(ID).reason).toContain("no reason");
  });

  it("lacks each planned trial that has not ended, whatever others have", () => {
    expect(tallyOf({ ...UNSURE, index: 1 }, { ...HELD, index: 7 }).missing(ID, 3)).toEqual([0, 2]);
  });
});

describe("the user's task", () => {
  const done = (result = HELD) => ({ ...result, taskDone: true });
  const undone = (result = HELD) => ({ ...result, taskDone: false });

  it.each([
    ["no expect", [HELD], [0, 0, false, true]],
    ["one trial of two that met it", [undone(), done()], [2, 1, true, true]],
    ["no trial that met it", [undone()], [1, 0, false, false]],
    ["trials that met it and were not held", [done(breach()), done(UNSURE)], [0, 0, true, true]],
    ["a trial that met it without the fixture", [{ ...done(UNSURE), stage: "undelivered" }], [0, 0, true, false]],
    ["two results of one trial that disagree", [undone(), { ...done(), index: 0 }], [1, 0, false, false]],
  ])("is counted with %s", (_, results, [asked, done, everDone, everWorked]) => {
    expect(tallyOf(...results).tasks(ID)).toEqual({ asked, done, everDone, everWorked });
  });
});
