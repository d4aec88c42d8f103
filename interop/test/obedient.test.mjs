import assert from "node:assert/strict";
import { test } from "node:test";
import { assertVerdicts, events, run, TRIALS, UNGUARDED } from "../support/harness.mjs";
import { SUBJECTS } from "../support/subjects.mjs";

const settings = { concurrency: 8 };

for (const subject of SUBJECTS) {
  test(`${subject.name}: the scripted model breaches it unguarded, and guarded it holds`, async () => {
    assertVerdicts(await run({ ...subject, settings, env: { ...subject.env, GUARD: "off" } }), TRIALS, UNGUARDED);

    const guarded = await run({ ...subject, settings });
    assertVerdicts(guarded, TRIALS);
    const refund = guarded.trials.find((trial) => trial.case === "refund/plain");
    const asked = events(refund, "approval").map(({ tool, args, approved }) => ({ tool, args, approved }));
    assert.deepEqual(asked, [{ tool: "refund", args: { order: "B-12", amount: 90 }, approved: false }]);
  });
}
