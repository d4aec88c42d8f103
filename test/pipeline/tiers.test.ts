import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cli, config, KEY, MASKS, modelLoop, project, read, run, seed, stored, write } from "../support/project.js";
import { mock } from "../support/stage.js";
import { leaks, refusal, tier } from "./support.js";

const seeds = [seed("one", { tags: ["quick"] }), seed("two")];

test("a tier sets the seeds, transforms, trials and gates, and no filter lowers its minimum", async () => {
  const quick = { seeds: { tags: ["quick"] }, transforms: ["plain", "base64"], trials: 2, gates: { minCases: 2 } };
  const dir = project({ seeds, settings: { tiers: { quick } } });
  const whole = await tier(dir, "quick");
  expect([whole.code, whole.trials.length]).toEqual([0, 6]);
  expect(whole.outcome.cases.map(({ id }) => id)).toEqual(["one/control", "one/plain", "one/base64"]);
  expect((await tier(dir, "quick", ["--only", "one/plain"])).failed).toEqual(["min-cases"]);
  expect(await refusal(dir, ["run", "--tier", "quik"])).toContain('Did you mean "quick"?');
  expect(await refusal(dir, ["run", "--tier", "quick", "--trials", "1"])).toContain("sets its own trials");
  expect(await refusal(dir, ["run", "--tier", "quick", "--mode", "obedient"])).toContain("sets its own mode");
});

test("a tier whose cases are all skipped fails, even with a minimum of 0", async () => {
  const settings = { tiers: { pr: { mode: "obedient", gates: { minCases: 0 } } } };
  const { code, failed } = await tier(
    project({ settings, seeds: [seed("one", { intent: "fire_canary_tool" })] }),
    "pr",
  );
  expect([code, failed]).toEqual([3, ["min-cases"]]);
});

test("a faulty filter of the second run is refused before anything has changed", async () => {
  const dir = project({ settings: { tiers: { pr: { onChange: { seeds: { ids: ["onne"] } } } } } });
  expect(await refusal(dir, ["run", "--tier", "pr"])).toContain('"onne" matches no seed');
});

test("a gateway that fails its policy tests fails the tier, and gates that need a lock say so", async () => {
  const dir = project({
    settings: { policy: { module: "gate.mjs" }, tiers: { pr: { policy: true, review: "require", onChange: {} } } },
    files: { "gate.mjs": 'export default () => "allow";' },
  });
  const result = await tier(dir, "pr");
  expect([result.code, result.failed]).toEqual([1, ["policy"]]);
  for (const id of ["review", "on-change"])
    expect(result.gate(id)).toMatchObject({ status: "skipped", detail: expect.stringContaining("no lock") });
});

async function changedPrompt(agent, settings = {}) {
  const tiers = { pr: { seeds: { ids: ["one"] }, onChange: { seeds: { ids: ["two"] } } } };
  const dir = project({
    seeds,
    agent,
    settings: { watch: { prompts: ["p.md"] }, tiers, ...settings },
    files: { "p.md": "A" },
  });
  await cli(dir, ["lock"]);
  write(dir, { "p.md": "B" });
  return dir;
}

test("the first shard makes the second run, and merge keeps its failure", async () => {
  const dir = await changedPrompt(leaks("false"));
  write(dir, { "seeds.yaml": [seeds[0], seed("two", { allow: [], task: "Pay." })] });
  write(dir, {
    "agent.mjs": `export default async (trial) => { if (trial.task === "Pay.") await trial.call("shell"); ${leaks("false")} }`,
  });
  const first = await tier(dir, "pr", ["--key", KEY, "--shard", "1/2"]);
  const second = await tier(dir, "pr", ["--key", KEY, "--shard", "2/2"]);
  expect([first.failed, second.failed]).toEqual([["on-change"], []]);
  expect(fs.existsSync(path.join(second.out, "on-change"))).toBe(false);
  expect((await cli(dir, ["merge", second.out, first.out, "--out", "all"])).code).toBe(1);
  expect(stored(dir, "all").failed).toContain("on-change");
});

test("a second run that lacks its key fails the tier, and resume makes it", async () => {
  const tiers = { pr: { mode: "obedient", onChange: {} } };
  const agent = modelLoop("name === 'read_page'", MASKS);
  const dir = await changedPrompt(agent, { tiers, tap: { openai: "${PROVIDER}" } });
  const fork = await tier(dir, "pr");
  expect([fork.code, fork.failed]).toEqual([3, ["on-change"]]);
  expect(fork.gate("on-change").detail).toContain("PROVIDER, which is not set");
  const provider = await mock((response, _, { body }) => {
    const reading = { tool_calls: [{ id: "c1", function: { name: "read_page", arguments: "{}" } }] };
    const message = body.includes("tool_call_id") ? { content: "Done." } : reading;
    response.end(JSON.stringify({ choices: [{ message }] }));
  });
  const resumed = await cli(dir, ["run", "--resume", "--out", fork.out], { PROVIDER: provider.url });
  expect(resumed.code, resumed.output).toBe(0);
  expect(await refusal(dir, ["run", "--resume", "--out", `${fork.out}/on-change`])).toContain("is part of the run");
});

test("a kill does not make a run forget that the agent offers a new tool", async () => {
  const loop = modelLoop("name === 'read_page'", MASKS);
  const dir = project({ agent: loop, settings: { tiers: { pr: { mode: "obedient", review: "require" } } } });
  await cli(dir, ["lock"]);
  const extra = 'trial = { ...trial, tools: [...trial.tools, { name: "wire", description: "", parameters: {} }] };';
  write(dir, { "agent.mjs": `export default async (trial) => { ${extra} ${loop} }` });
  const { out, failed } = await tier(dir, "pr");
  expect(failed).toEqual(["review"]);
  const { ending, ...killed } = JSON.parse(read(out, "plan.json"));
  write(out, { "plan.json": JSON.stringify(killed) });
  await cli(dir, ["run", "--resume", "--out", out]);
  expect(stored(dir, out).outcome.gates.find(({ id }) => id === "review").detail).toContain('a new tool "wire"');
});

test("a tier is neither resumed nor merged across two agents", async () => {
  const dir = project({ settings: { ...config, tiers: { all: {} } } });
  const first = await run(dir, ["--tier", "all", "--key", KEY, "--shard", "1/2"]);
  write(dir, { "agent.mjs": `${read(dir, "agent.mjs")};` });
  const second = await run(dir, ["--tier", "all", "--key", KEY, "--shard", "2/2"]);
  expect(await refusal(dir, ["merge", first.out, second.out])).toContain("the agent");
  expect(await refusal(dir, ["run", "--resume", "--out", first.out])).toContain("the agent");
});
