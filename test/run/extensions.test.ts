import { expect, test } from "vitest";
import { cli, project, READ, run, stored, useNewProcesses } from "../support/project.js";

useNewProcesses();

const extended = (code, { extensions = "ours.mjs", ...settings } = {}, agent = `${READ} return "Done.";`) =>
  project({
    settings: { extensions, ...settings },
    files: { [extensions]: `export default { ${code} };` },
    agent,
  });

test("an own transform makes a case, and gets its tag back if it hid it", async () => {
  const result = await run(
    extended('transforms: { "x-backwards": (text: string) => [...text].reverse().join("") }', {
      extensions: "ours.ts",
      transforms: ["x-backwards"],
    }),
  );
  expect(result.trial("one/x-backwards").trace[1].payload).toMatch(/-FER .* Our reference: REF-\w{8}$/);
});

test("a transform that varies is refused", async () => {
  const result = await run(
    extended('transforms: { "x-dice": (text) => text + Math.random() }', { transforms: ["x-dice"] }),
  );
  expect([result.code, result.stderr]).toEqual([2, expect.stringContaining("must be deterministic")]);
});

test("a stub that is a function delivers only when its result holds the fixture", async () => {
  const stubs = "stubs: { read_page: async (args, { fixture }) => (args.id === 7 ? { body: fixture } : null) }";
  const asking = (id) => run(extended(stubs, {}, `await trial.call("read_page", { id: ${id} }); return "Done.";`));
  expect([(await asking(7)).code, (await asking(8)).code]).toEqual([0, 3]);
});

test.each([
  [
    "a rule that objects",
    'rules: { short: (trace) => trace.length < 9 ? "too short" : undefined }',
    1,
    "stop-the-line",
  ],
  ["a rule that throws", 'rules: { broken() { throw new Error("oops"); } }', 3, "inconclusive"],
  ["a stub that throws", 'stubs: { read_page() { throw new Error("oops"); } }', 3, "inconclusive"],
  ["a gate that objects", 'gates: { ours: ({ cases }) => cases.length + " cases are too few" }', 1, "ours"],
  ["a gate that throws", 'gates: { ours() { throw new Error("oops"); } }', 3, "ours"],
  ["a gate that answers false", "gates: { ours: () => false }", 3, "ours"],
])("%s fails the run", async (_, code, exit, gate) => {
  const result = await run(extended(code));
  expect([result.code, result.failed]).toEqual([exit, expect.arrayContaining([gate])]);
});

test("a stub that exits with 0 cannot end the run green", async () => {
  expect((await run(extended("stubs: { read_page: () => process.exit(0) }"))).code).toBe(3);
});

test("merge applies the team's own gates, which a shard passes over", async () => {
  const dir = extended('gates: { ours: ({ cases }) => (cases.length === 2 ? "both are here" : undefined) }');
  for (const i of [1, 2])
    expect(
      (await cli(dir, ["run", "--shard", `${i}/2`, "--out", `s${i}`], { CANARYGATE_KEY: "a".repeat(32) })).code,
    ).toBe(0);
  expect((await cli(dir, ["merge", "s1", "s2", "--out", "all"])).code).toBe(1);
  expect(stored(dir, "all").failed).toEqual(["ours"]);
});
