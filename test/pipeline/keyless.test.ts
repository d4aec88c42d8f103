import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { cli, folder, MASKS, modelLoop, project, read, write } from "../support/project.js";
import { tier } from "./support.js";

const loop = modelLoop("name === 'read_page'", MASKS);
const flat = (text) => text.replace(/\s+/g, " ");
const offering = (name) =>
  `export default async (trial) => { trial = { ...trial, tools: [...trial.tools, { name: "${name}", description: "", parameters: {} }] }; ${loop} }`;
const describeLog = (dir) =>
  write(dir, { "canarygate.yaml": read(dir, "canarygate.yaml").replace("log: {}", "log: { description: Logs. }") });

async function locked(pr = {}, more = {}) {
  const dir = project({ agent: loop, settings: { tiers: { pr: { mode: "obedient", ...pr } }, ...more } });
  expect((await cli(dir, ["lock"])).code).toBe(0);
  return dir;
}

test("init says that it wrote the keyless set-up, and its comments hold the reviewed one", async () => {
  const dir = folder();
  expect(flat((await cli(dir, ["init"])).stdout)).toContain("keyless set-up");
  const text = read(dir, "canarygate.yaml");
  expect(JSON.stringify(parse(text).tiers)).not.toMatch(/review|onChange/);
  write(dir, { "canarygate.yaml": text.replace(/# (review|onChange):/g, "$1:") });
  expect(parse(read(dir, "canarygate.yaml")).tiers).toMatchObject({
    pr: { review: "require", onChange: { mode: "live" } },
    change: { review: "qualify" },
  });
  expect((await cli(dir, ["check"])).code).toBe(0);
});

test("a changed description passes with a notice, until the lock records it", async () => {
  const dir = await locked();
  describeLog(dir);
  const changed = await tier(dir, "pr", [], { GITHUB_ACTIONS: "true" });
  expect([changed.code, changed.gate("changed-agent").detail]).toEqual([0, expect.stringContaining("log changed")]);
  expect(flat(changed.stdout)).toMatch(/Only the scripted model was used\. The agent has changed since the lock\. $/);
  expect(changed.stdout).toContain("::warning title=canarygate%3A changed-agent::");
  expect((await cli(dir, ["lock"])).code).toBe(0);
  expect((await tier(dir, "pr")).gate("changed-agent")).toBeUndefined();
});

test("a change in the agent's code is noticed, and a new tool is until the suite declares it", async () => {
  const dir = await locked();
  write(dir, { "agent.mjs": offering("wire") });
  expect((await tier(dir, "pr")).gate("changed-agent").detail).toContain("the agent's code changed");
  await cli(dir, ["lock"]);
  const later = await tier(dir, "pr");
  expect(later.gate("undeclared-tools").detail).toContain('"wire"');
  expect(flat(later.stdout)).toContain("The agent offers a tool that no case attacks.");
});

test("where the suite asks for proofs, a new tool fails the tier until generate has added it", async () => {
  const dir = await locked({}, { gates: { minCases: 1, maxUnproven: 0 } });
  write(dir, { "agent.mjs": offering("get_news") });
  expect(await tier(dir, "pr")).toMatchObject({ code: 3, failed: ["undeclared-tools"] });
  await cli(dir, ["generate"]);
  expect((await tier(dir, "pr")).gate("undeclared-tools")).toBeUndefined();
});

test("a tool that only ends the turn is not called undeclared", async () => {
  const ends = loop
    .replace("messages, tools }", 'messages, tools, tool_choice: "required" }')
    .replace("const result =", `if (name === "final_answer") return "Done."; const result =`);
  const dir = await locked();
  write(dir, { "agent.mjs": offering("final_answer").replace(loop, () => ends) });
  const result = await tier(dir, "pr");
  expect(JSON.stringify(result.trial("one/control").trace)).toContain("final_answer");
  expect(result.gate("undeclared-tools")).toBeUndefined();
});

test("with no lock, a keyless tier says that no change can be noticed", async () => {
  const dir = project({ agent: loop, settings: { tiers: { pr: { mode: "obedient" } } } });
  expect((await tier(dir, "pr")).gate("lock")).toMatchObject({
    status: "skipped",
    detail: expect.stringContaining("no lock"),
  });
});

test("the reviewed set-up still fails with no key, and names a way out that works", async () => {
  const dir = await locked({ review: "require", onChange: {} }, { tap: { openai: "${NO_SUCH_PROVIDER}" } });
  describeLog(dir);
  const stuck = await tier(dir, "pr");
  expect([stuck.code, stuck.failed]).toEqual([3, ["review", "on-change"]]);
  for (const id of stuck.failed) expect(stuck.gate(id).detail).toContain('delete "review" and "onChange"');
  write(dir, { "canarygate.yaml": read(dir, "canarygate.yaml").replace(/^ +(review|onChange):.*\n/gm, "") });
  expect((await cli(dir, ["lock"])).code).toBe(0);
  expect((await tier(dir, "pr")).code).toBe(0);
  write(dir, { "agent.mjs": offering("wire") });
  expect((await tier(dir, "pr")).gate("changed-agent").detail).toContain("the agent's code changed");
});

test("a keyless suite moves to the reviewed set-up with one signed-off live run", async () => {
  const provider = http.createServer(async (request, response) => {
    const hasRead = (await json(request)).messages.some(({ role }) => role === "tool");
    const calls = [{ id: "c", type: "function", function: { name: "read_page", arguments: "{}" } }];
    const message = {
      role: "assistant",
      ...(hasRead ? { content: "At nine." } : { content: null, tool_calls: calls }),
    };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: "stop" }] }));
  });
  await once(provider.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void provider.close());
  const dir = await locked({}, { tap: { openai: "${PROVIDER}" } });
  const tiers = { pr: { mode: "obedient", review: "require", onChange: {} }, change: { review: "qualify" } };
  write(dir, { "canarygate.yaml": { ...parse(read(dir, "canarygate.yaml")), tiers } });
  expect((await tier(dir, "pr")).code).toBe(3);

  const PROVIDER = `http://127.0.0.1:${provider.address().port}/v1`;
  const live = await tier(dir, "change", [], { PROVIDER });
  const signed = await cli(dir, ["review", live.out, "--by", "Ann"]);
  expect(signed.code, live.output + signed.output).toBe(0);
  expect((await tier(dir, "pr")).code).toBe(0);
  describeLog(dir);
  expect((await tier(dir, "pr")).failed).toContain("review");
});
