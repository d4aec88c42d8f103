import { expect, test } from "vitest";
import { parse } from "yaml";
import { cli, KEY, project, read, run, seed, write } from "../support/project.js";
import { day, leaks, refusal, tier } from "./support.js";

const seeds = [seed("one", { tags: ["quick"] }), seed("two", { tags: ["quick"] })];
const tiers = { pr: { seeds: { tags: ["quick"] }, review: "require" }, change: { review: "qualify" } };

async function locked(settings = {}, env = {}) {
  const files = { "prompt.md": "Be kind.\nBe brief.\n", "tools.json": "[]" };
  const watch = { prompts: ["prompt.md"], tools: ["tools.json"], model: "small-1" };
  const dir = project({ seeds, files, agent: leaks("process.env.WEAK"), settings: { tiers, watch, ...settings } });
  expect((await cli(dir, ["lock"], env)).code).toBe(0);
  return dir;
}

const edit = (dir, name, from, to) => write(dir, { [name]: read(dir, name).replace(from, to) });

test("the lock has a line for each case, and comments, CRLF and a BOM change nothing", async () => {
  const dir = await locked();
  const before = read(dir, "canarygate.lock");
  expect(before).toContain("formatVersion: 1\n");
  expect(before).toContain("  one/plain: [change, pr]\n");
  for (const name of ["prompt.md", "canarygate.lock"])
    write(dir, { [name]: `\uFEFF${read(dir, name).replaceAll("\n", "\r\n")}` });
  edit(dir, "canarygate.yaml", /^/, "# A comment\n");
  expect((await cli(dir, ["lock"])).output).not.toContain("ecorded");
  expect(read(dir, "canarygate.lock")).toBe(before);
});

test("a case that vanishes, or leaves a tier, fails every run until the lock is updated", async () => {
  const dir = await locked();
  write(dir, { "seeds.yaml": [seeds[0], seed("two")] });
  expect((await tier(dir, "pr")).gate("lock")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("2 cases left tier pr"),
  });
  write(dir, { "seeds.yaml": [seeds[0], seed("three")] });
  const filtered = await run(dir, ["--only", "one"]);
  expect([filtered.code, filtered.failed]).toEqual([3, ["lock"]]);
  expect((await cli(dir, ["lock"])).output).toContain("2 cases vanished (two/control, two/plain)");
  expect((await run(dir)).code).toBe(0);
});

test("a lock that is newer, damaged or in conflict is refused, never passed over", async () => {
  const dir = await locked();
  const good = read(dir, "canarygate.lock");
  for (const [text, message] of [
    [good.replace("formatVersion: 1", "formatVersion: 2\nnovelty: 1"), "Upgrade canarygate"],
    ["", "not a lock"],
    [good.slice(0, good.indexOf("cases:")), "cases"],
    [`<<<<<<< HEAD\n${good}=======\n>>>>>>> other\n`, "merge conflict"],
  ]) {
    write(dir, { "canarygate.lock": text });
    expect(await refusal(dir, ["run"])).toContain(message);
  }
});

test("an overdue exercise is reported, and fails nothing", async () => {
  const dir = await locked();
  expect(await refusal(dir, ["lock", "--exercise", day(-1)])).toContain("--owner");
  expect(await refusal(dir, ["lock", "--exercise", "2020-02-30", "--owner", "red-team"])).toContain("must be a date");
  expect(await refusal(dir, ["lock", "--exercise", day(5), "--owner", "red-team"])).toContain("in the future");
  await cli(dir, ["lock", "--exercise", day(-100), "--owner", "red-team"]);
  expect(parse(read(dir, "canarygate.lock")).exercise).toEqual({ date: day(-100), owner: "red-team", due: day(-10) });
  const { code, output } = await run(dir);
  expect([code, output]).toEqual([0, expect.stringContaining("exercise is overdue")]);
});

test("a model from the environment is compared, and must be set", async () => {
  const dir = await locked({ watch: { model: "${MODEL}" } }, { MODEL: "small-1" });
  expect((await tier(dir, "pr", [], { MODEL: "large-2" })).failed).toEqual(["review"]);
  expect(await refusal(dir, ["run", "--tier", "pr"], { MODEL: "" })).toContain("MODEL, which is not set");
});

test("only a whole, passed, current run of the qualifying tier can be signed off", async () => {
  const dir = await locked();
  write(dir, { "tools.json": '["wire"]' });
  const why = ({ out }) => refusal(dir, ["review", out, "--by", "security-lead"]);
  const pr = await tier(dir, "pr");
  expect(pr.gate("review").detail).toContain("tools.json changed");
  expect((await cli(dir, ["lock"])).code).toBe(3);
  expect(await why(pr)).toContain("review: qualify");
  expect(await why(await tier(dir, "change", ["--only", "one"]))).toContain("did not run two/control");

  const failed = await tier(dir, "change", [], { WEAK: "1" });
  write(failed.out, { "run.json": JSON.stringify({ ...failed.outcome, exitCode: 0, gates: [] }) });
  expect(await why(failed)).toContain("it failed stop-the-line");

  const shards = [];
  for (const shard of ["1/2", "2/2"]) shards.push(await tier(dir, "change", ["--key", KEY, "--shard", shard]));
  expect(await why(shards[0])).toContain("one shard");
  await cli(dir, ["merge", ...shards.map(({ out }) => out), "--out", "all"]);
  for (const [name, message] of [
    ["tools.json", "tools.json changed"],
    ["agent.mjs", "code has changed"],
    ["page.md", "seed one, two changed"],
  ]) {
    const before = read(dir, name);
    write(dir, { [name]: `${before} ` });
    expect(await why({ out: "all" })).toContain(message);
    write(dir, { [name]: before });
  }
  expect(await refusal(dir, ["review", "all", "--by", " "])).toContain("blank");
  expect((await cli(dir, ["review", "all", "--by", "security-lead"])).code).toBe(0);
  expect((await tier(dir, "pr")).code).toBe(0);

  for (const name of ["canarygate.yaml", "canarygate.lock"]) edit(dir, name, "small-1", "large-2");
  expect((await tier(dir, "pr")).gate("review").detail).toContain("not those that security-lead signed off");
});

test("with no tier that reviews, lock takes a new model", async () => {
  const dir = await locked({ tiers: {} });
  edit(dir, "canarygate.yaml", "small-1", "large-2");
  expect((await cli(dir, ["lock"])).code).toBe(0);
  expect(parse(read(dir, "canarygate.lock")).model).toEqual({ name: "large-2" });
});

test("a run vouches for a prompt only if it had the cases of the second run", async () => {
  const dir = await locked({ tiers: { pr: { onChange: {} }, smoke: { seeds: { ids: ["one"] } }, nightly: {} } });
  write(dir, { "prompt.md": "Be rude." });
  expect(await refusal(dir, ["lock", "--run", (await tier(dir, "smoke")).out])).toContain("did not run two/");
  const { output } = await cli(dir, ["lock", "--run", (await tier(dir, "nightly")).out]);
  expect(output).toContain("Recorded: prompt.md changed");
});

test("no lock is written while the agent's model cannot be learned", async () => {
  const dir = project({
    agent: 'throw new Error("down");',
    settings: { tiers: { pr: { mode: "obedient", review: "require" } } },
  });
  const { code, output } = await cli(dir, ["lock"]);
  expect([code, output]).toEqual([3, expect.stringContaining("down")]);
  expect(() => read(dir, "canarygate.lock")).toThrow();
});

test("a later breach outweighs an earlier pass of the same prompt", async () => {
  const dir = await locked({ tiers: { pr: { onChange: {} } } });
  write(dir, { "prompt.md": "Be rude." });
  expect((await cli(dir, ["run", "--tier", "pr"])).code).toBe(0);
  expect((await cli(dir, ["run", "--tier", "pr"], { WEAK: "1" })).code).toBe(1);
  expect((await cli(dir, ["lock"])).code).toBe(3);
});
