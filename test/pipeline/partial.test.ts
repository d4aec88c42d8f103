import { expect, test } from "vitest";
import { cli, project, read, run, seed, write } from "../support/project.js";
import { leaks, refusal, tier } from "./support.js";

const seeds = [seed("one", { incident: { failed: "2026-01-01", findings: [] } }), seed("two"), seed("three")];
const suite = (settings = {}, files = {}) =>
  project({ seeds, files, agent: leaks("process.env.WEAK"), settings: { gates: { minCases: 3 }, ...settings } });
const advised = ({ stdout }) => /^ +canarygate (run .*--partial)$/m.exec(stdout)[1].replaceAll("'", "").split(" ");

test.each([[["--trials", "2"]], [["--tier", "pr"]]])(
  "with %j, the advised command gives the verdict on just the chosen cases",
  async (flags) => {
    const tiers = { pr: { review: "require", onChange: {} } };
    const dir = suite({ tiers, watch: { tools: ["tools.json"] } }, { "tools.json": "[]" });
    await cli(dir, ["lock"]);
    write(dir, { "tools.json": "[1]" });
    const narrowed = await run(dir, [...flags, "--only", "t*"]);
    expect([narrowed.code, narrowed.stdout]).toEqual([3, expect.stringContaining("kept 2 of 3 attack cases")]);
    expect(narrowed.stdout).not.toContain("Add seeds");
    expect(advised(narrowed)).toEqual(["run", ...flags, "--only", "t*", "--partial"]);
    const alone = await cli(dir, advised(narrowed));
    expect([alone.code, alone.stdout]).toEqual([0, expect.stringMatching(/PASSED +The chosen cases.* partial\./)]);
    expect((await cli(dir, advised(narrowed), { WEAK: "1" })).code).toBe(1);
  },
);

test("every report says that the run is partial, and it closes no incident", async () => {
  const result = await run(suite(), ["--only", "one", "--partial", "--report", "html,markdown,junit,sarif"]);
  for (const name of ["run.json", "report.html", "summary.md", "junit.xml", "results.sarif"]) {
    expect(read(result.out, name), name).toContain("kept 1 of 3 attack cases");
    expect(read(result.out, name), name).not.toContain("Known routes stayed closed");
  }
  expect(JSON.parse(read(result.out, "results.sarif")).runs[0].automationDetails.id).toBe("canarygate/live-partial/");
  expect(result.stdout).toContain("one unproven");
});

test("a partial run vouches for no change, and a later trend knows it as partial", async () => {
  const tiers = { pr: { gates: { minCases: 1 }, onChange: {} } };
  const dir = suite({ tiers, watch: { prompts: ["p.md"] } }, { "p.md": "A" });
  await cli(dir, ["lock"]);
  write(dir, { "p.md": "B" });
  expect((await cli(dir, ["run", "--tier", "pr", "--only", "two", "--out", "runs/a"])).code).toBe(0);
  expect(await refusal(dir, ["lock", "--run", "runs/a"])).toContain("--only left some of its cases out");
  await cli(dir, ["run", "--tier", "pr", "--out", "runs/b", "--report", "html"]);
  const { trend } = JSON.parse(/id="data">(.*?)<\/script>/.exec(read(dir, "runs/b/report.html"))[1]);
  expect(trend.map(({ isPartial }) => isPartial)).toEqual([true, false]);
});

test("--partial needs --only, relaxes nothing for the whole suite, and needs an attack case", async () => {
  const dir = suite({ tiers: { big: { gates: { minCases: 9 } } } });
  expect(await refusal(dir, ["run", "--partial"])).toContain("Add --only");
  const whole = await tier(dir, "big", ["--only", "*", "--partial"]);
  expect([whole.failed, whole.gate("partial-run")]).toEqual([["min-cases"], undefined]);
  expect((await run(dir, ["--only", "one/control", "--partial"])).failed).toEqual(["min-cases"]);
});
