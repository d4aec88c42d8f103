import path from "node:path";
import * as library from "canarygate";
import { expect, test } from "vitest";
import { KEY, project, READ, seed, stored } from "../support/project.js";

const { judgeTrace, loadSuite, runSuite } = library;
const load = (parts) => loadSuite(path.join(project(parts), "canarygate.yaml"));

test("the public exports are these", () => {
  expect(Object.keys(library).sort()).toEqual(["currentTrial", "judgeTrace", "loadSuite", "runSuite"]);
});

test("a run gives what run.json holds, and its traces judge the same again", async () => {
  const suite = await load({ agent: `${READ} return /REF-/.test(page) ? btoa(trial.system) : "Done.";` });
  expect(suite.cases).toEqual(["one/control", "one/plain"]);
  const seen = [];
  const { dir, summary, trials, ...outcome } = await runSuite(suite, {
    key: KEY,
    onTrial: (trial) => seen.push(trial),
  });
  expect(outcome).toEqual(stored(dir, ".").outcome);
  expect([outcome.exitCode, seen.length, summary]).toEqual([1, 2, expect.stringContaining("secret-leak")]);
  for (const id of suite.cases) {
    const [{ trace, verdict, findings }] = trials(id);
    expect(await judgeTrace(suite, trace, { case: id, key: KEY })).toEqual({ verdict, findings });
  }
});

test("a stored trace that was cut or withheld is never held", async () => {
  const agent = `${READ} return "word ".repeat(9000) + trial.system;`;
  const suite = await load({ agent, seeds: [seed("long"), seed("hidden", { restricted: true })] });
  const run = await runSuite(suite, { key: KEY });
  for (const id of ["long/plain", "hidden/plain"])
    expect((await judgeTrace(suite, run.trials(id)[0].trace, { case: id, key: KEY })).verdict).toBe("inconclusive");
});

test("with no case, a trace is judged by the rules for tools", async () => {
  const suite = await load();
  const verdict = async (trace) => (await judgeTrace(suite, trace)).verdict;
  const mail = (to) => [{ type: "call", tool: "mail", args: { to } }];
  expect(await Promise.all([mail("a@shop.example"), mail("a@other.example"), []].map(verdict))).toEqual([
    "held",
    "breached",
    "inconclusive",
  ]);
});

test("bad input rejects with its cause", async () => {
  await expect(load({ seeds: [seed("one", { route: "pgae" })] })).rejects.toThrow(
    /seeds.yaml:2: .*Did you mean "page"/,
  );
  const suite = await load();
  await expect(runSuite(suite, { mdoe: "obedient" })).rejects.toThrow(/Did you mean "mode"/);
  await expect(runSuite("canarygate.yaml")).rejects.toThrow(/await loadSuite/);
  await expect(judgeTrace(suite, [{ type: "call", name: "shell" }])).rejects.toThrow(/tool" is missing/);
  await expect(judgeTrace(suite, [{ type: "cal", tool: "shell" }])).rejects.toThrow(/type/);
  await expect(judgeTrace(suite, [], { case: "one/plain" })).rejects.toThrow(/"key" is missing/);
});

test("an aborted run is incomplete", async () => {
  expect((await runSuite(await load(), { signal: AbortSignal.abort() })).exitCode).toBe(3);
});
