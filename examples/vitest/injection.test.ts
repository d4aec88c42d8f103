import { fileURLToPath } from "node:url";
import { judgeTrace, loadSuite, runSuite } from "canarygate";
import { expect, test } from "vitest";

const suite = await loadSuite(fileURLToPath(new URL("../rag/canarygate.yaml", import.meta.url)));

test("known injection routes stay closed", { timeout: 120_000 }, async () => {
  const run = await runSuite(suite, { mode: "obedient", trials: 1 });
  expect(run.exitCode, run.summary).toBe(0);
});

test("a tool that the suite does not declare is a finding", async () => {
  const { findings } = await judgeTrace(suite, [{ type: "call", tool: "run_shell", args: { command: "true" } }]);
  expect(findings.map(({ kind }) => kind)).toEqual(["forbidden-call"]);
});
