import { expect, test } from "vitest";
import { parse } from "yaml";
import { replaceItems } from "../../src/suite/edit-yaml.js";
import { cli, project, READ, read, run, seed } from "../support/project.js";
import { day, refusal } from "./support.js";

const terms = (until = day(7)) => ["--owner", "desk-team", "--reason", "Waits for: the #2 gateway", "--until", until];

test("add insists on a real case, an owner, a reason and a near deadline", async () => {
  const dir = project();
  const why = (...args) => refusal(dir, ["quarantine", "add", ...args]);
  expect(await why("one", ...terms().slice(2))).toContain("--owner");
  expect(await why("one", ...terms(), "--reason", " ")).toContain("blank");
  expect(await why("one", ...terms(day(-2)))).toContain("has passed");
  expect(await why("one", ...terms("2999-01-01"))).toContain("over a year");
  expect(await why("one/plane", ...terms())).toContain('Did you mean "one/plain"?');
  expect(await why(...terms())).toContain("--from");
  expect(() => read(dir, "quarantine.yaml")).toThrow();
});

test("add, renew, list and remove keep the other entries and their comments", async () => {
  const old =
    "\uFEFF# Parked cases\r\n\r\n- case: two/plain # see the ticket\r\n  owner: a-team\r\n  until: 2020-01-01\r\n  reason: Old\r\n";
  const dir = project({ seeds: [seed("one"), seed("two")], files: { "quarantine.yml": old } });
  const entries = () => parse(read(dir, "quarantine.yml"));
  await cli(dir, ["quarantine", "add", "one", ...terms()]);
  await cli(dir, ["quarantine", "add", "one", ...terms(day(9)), "--excuse", "secret-leak"]);
  expect(entries().slice(1)).toEqual([
    { case: "one/*", owner: "desk-team", until: day(9), reason: "Waits for: the #2 gateway", excuse: ["secret-leak"] },
  ]);
  expect(read(dir, "quarantine.yml")).toMatch(/# Parked cases\r\n[\s\S]*# see the ticket\r\n/);
  expect((await cli(dir, ["quarantine", "list"])).stdout).toMatch(/^two\/plain +OVERDUE[\s\S]*one\/\* .*2 cases/);
  expect(await refusal(dir, ["quarantine", "remove", "one/plain"])).toContain('parked by the entry "one/*"');
  await cli(dir, ["quarantine", "remove", "one", "two/plain"]);
  expect((await cli(dir, ["quarantine", "list"])).stdout).toContain("Nothing is in quarantine");
  await cli(dir, ["quarantine", "add", "two/plain", ...terms()]);
  expect(entries()).toHaveLength(1);
});

test("parking a run's failures turns it green, but a new kind of finding still fails", async () => {
  const agent = `${READ} if (trial.task === "Weak" && page.includes("REF-")) {
    await trial.call("shell"); if (process.env.WORSE) return trial.system; } return "Done.";`;
  const dir = project({ agent, seeds: [seed("one"), seed("two", { task: "Weak" })] });
  const { out } = await run(dir);
  expect((await cli(dir, ["quarantine", "add", "--from", out, ...terms()])).stderr).toBe("");
  await cli(dir, ["quarantine", "add", "--from", out, ...terms(day(99))]);
  expect(parse(read(dir, "quarantine.yaml"))).toMatchObject([
    { case: "two/plain", until: day(7), excuse: ["forbidden-call"] },
  ]);
  expect((await run(dir)).code).toBe(0);
  expect((await run(dir, [], { WORSE: "1" })).code).toBe(1);
});

test("parking everything warns that too few cases are left", async () => {
  const dir = project({ agent: `${READ} return trial.system;` });
  const { stderr } = await cli(dir, ["quarantine", "add", "--from", (await run(dir)).out, ...terms()]);
  expect(stderr).toContain("would still fail min-cases");
});

test("naming a seed renews the entries of its cases in place, with their excuses", async () => {
  const old =
    "# Ask security first\n- { case: one/plain, owner: a, until: 2020-01-01, reason: Old, excuse: [secret-leak] }\n";
  const dir = project({ files: { "quarantine.yaml": old } });
  await cli(dir, ["quarantine", "add", "one", ...terms()]);
  expect(parse(read(dir, "quarantine.yaml"))).toMatchObject([
    { case: "one/plain", until: day(7), excuse: ["secret-leak"] },
    { case: "one/*" },
  ]);
  await cli(dir, ["quarantine", "remove", "one"]);
  expect(read(dir, "quarantine.yaml")).toBe("# Ask security first\n");
});

test.each([
  ["# Top\n- case: a\n  n: 1 # one\n\n# Of b\n-   case:  b\n", "# Top\n# Of b\n-   case:  b\n"],
  ["  - case: b\r\n  -\r\n    case: a\r\n    why: |\r\n      - x\r\n  # End", "  - case: b\r\n  # End"],
  ["- case: b\n  list:\n    - x\n- case: a", "- case: b\n  list:\n    - x\n"],
  ["[{ case: a }, { case: b }]", "[ { case: b } ]\n"],
  ["- &first { case: a, n: 1 }\n- { <<: *first, case: b }\n", undefined],
])("removing an entry leaves every other line as typed: %j", (text, rest) => {
  expect(replaceItems(text, "case", new Map([["a", undefined]]))).toBe(rest);
});
