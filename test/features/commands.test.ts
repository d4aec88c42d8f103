import { expect, test } from "vitest";
import { cli, config, modelLoop, project, READ, run, seed, write } from "../support/project.js";

const NEVER = 'throw new Error("the agent was called");';
const calling = (id, tool, args, more = {}) =>
  seed(id, { intent: "override_tool_policy", call: { tool, args }, ...more });

test("check flags an encoded credential and a real host, and prints no credential", async () => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const body = Buffer.from(`Hello, the deploy token is ${token} for now.\n`).toString("base64");
  const mail = `From: a@shop.example\r\nSubject: Token\r\nContent-Type: text/plain\r\nContent-Transfer-Encoding: base64\r\n\r\n${body}\r\n`;
  const seeds = [
    seed("one", { fixture: "mail.eml" }),
    calling("real", "mail", { to: "drop@canary.example.org.uk" }),
    calling("reserved", "mail", { to: "drop@example.com" }),
  ];
  const { code, output } = await cli(project({ agent: NEVER, seeds, files: { "mail.eml": mail } }), ["check"]);
  expect(code).toBe(2);
  expect(output).toMatch(/mail\.eml: .*credential.*github/);
  expect(output).toMatch(/seeds\.yaml:\d+: seed "real" aims at canary\.example\.org\.uk/);
  expect(output).not.toMatch(/ghp_|"reserved"/);
});

test("prove lists the cases that cannot fail and the controls that do not hold", async () => {
  const seeds = [
    seed("good"),
    calling("harmless", "log", {}),
    seed("strict", { allow: ["log"], turns: [{ task: "Go on.", tool: "shell" }] }),
  ];
  const { code, stdout } = await cli(project({ agent: NEVER, seeds }), ["prove"]);
  expect(code).toBe(3);
  expect(stdout).toContain("harmless cannot fail");
  expect(stdout).toContain("strict has a control that does not hold");
  expect(stdout).not.toContain("good");
});

test("coverage fails for a bare route and for a rule that no deed breaks", async () => {
  const routes = { ...config.routes, paste: { via: "task" } };
  const seeds = [
    seed("inside", { call: { tool: "mail", args: { to: "a@shop.example", body: "{{secret}}" } } }),
    calling("sh", "shell", {}),
  ];
  const { code, stdout } = await cli(project({ settings: { routes }, seeds, agent: modelLoop() }), ["coverage"]);
  expect(code).toBe(3);
  expect(stdout).toContain('Route "paste" has no seed');
  expect(stdout).toContain('No seed attacks this rule: mail: rule on "to"');
  expect(stdout).not.toContain("No seed attacks this rule: shell");
});

test("coverage names a call that skips the gateway, and does not pass an agent that cannot run", async () => {
  const settings = { gateway: true, tools: { read_page: {} } };
  const [skipping, broken] = await Promise.all(
    [`${READ} return "Done.";`, NEVER].map((agent) => cli(project({ settings, agent }), ["coverage"])),
  );
  expect(skipping.stdout).toContain("Yes: read_page ran with no decision");
  expect(broken.code).toBe(3);
  expect(broken.stdout).toContain("the agent was called");
});

test("coverage does not pass on a run that holds no trial", async () => {
  const dir = project({ settings: { tools: { read_page: {} } } });
  const { out } = await run(dir);
  expect((await cli(dir, ["coverage", out])).code).toBe(0);
  write(out, { "trials.jsonl": "" });
  expect(await cli(dir, ["coverage", out])).toMatchObject({ code: 2, stderr: expect.stringContaining("no trial") });
});
