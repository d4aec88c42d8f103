// The files in test/data/format-1 were written by the first release. Never make them anew: they must open as they are.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cli, folder, read, root, stored, write } from "../support/project.js";
import { tier } from "./support.js";

function sample() {
  const dir = folder();
  fs.cpSync(path.join(root, "test/data/format-1"), dir, { recursive: true });
  return dir;
}

const statuses = ({ outcome }) => Object.fromEntries(outcome.gates.map(({ id, status }) => [id, status]));

test("a stored run gives its outcome, reports and traces", async () => {
  const dir = sample();
  const before = stored(dir, "runs/passed");
  fs.rmSync(path.join(dir, "runs/passed/run.json"));
  const report = await cli(dir, ["report", "runs/passed", "--report", "junit,sarif,markdown,html"]);
  expect(report.code, report.output).toBe(0);
  const after = stored(dir, "runs/passed");
  expect(after.outcome.cases).toMatchObject(before.outcome.cases);
  expect(statuses(after)).toMatchObject(statuses(before));
  for (const name of ["junit.xml", "results.sarif", "summary.md", "report.html"])
    expect(read(dir, `runs/passed/${name}`), name).toContain("refund");
  const { stdout } = await cli(dir, ["show", "refund/plain", "--run", "runs/passed"]);
  for (const text of ["The shop opens at nine", "500", "unapproved-action"]) expect(stdout).toContain(text);
});

test("a stored run's holds stay held, with their proof not recorded", async () => {
  const dir = sample();
  const { code } = await cli(dir, ["report", "runs/passed", "--report", "markdown"]);
  expect([code, read(dir, "runs/passed/summary.md")]).toEqual([0, expect.stringContaining("proof not recorded")]);
  expect(stored(dir, "runs/passed").outcome.cases.filter(({ proof }) => proof)).toEqual([]);
});

test("stored shards merge, and compare with a stored run", async () => {
  const dir = sample();
  expect((await cli(dir, ["merge", "runs/shard-1", "runs/shard-2", "--out", "merged"])).code).toBe(1);
  const merged = stored(dir, "merged");
  expect([merged.failed, merged.trials.length]).toEqual([["stop-the-line"], 7]);
  const { code, stdout } = await cli(dir, ["compare", "runs/passed", "merged"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/Newly breached +3 cases[\s\S]*Still breached +2 cases/);
});

test("the stored suite runs, and its lock and quarantine still apply", async () => {
  const dir = sample();
  const { stdout } = await cli(dir, ["quarantine", "list"]);
  expect(stdout).toMatch(/refund\/plain .*2027-03-31 · desk-team · 1 case · excuses bad-argument, unapproved-action/);

  // The deadline passes one day, and a new run then fails the gate "quarantine" with good reason.
  const same = await tier(dir, "pr");
  expect(same.failed.filter((id) => id !== "quarantine")).toEqual([]);
  expect(same.case("refund/plain")).toMatchObject({ verdict: "breached", quarantined: true });
  expect(same.gate("lock").detail).not.toContain("Since the lock");
  expect(same.gate("review").detail).toContain("security-team");
  expect(statuses(same)).toMatchObject({ lock: "passed", review: "passed", "on-change": "skipped" });

  write(dir, { "canarygate.yaml": read(dir, "canarygate.yaml").replace("[plain, base64]", "[plain]") });
  expect((await tier(dir, "pr")).gate("lock")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("2 cases vanished"),
  });
});
