// Credentials that canarygate is never given, because the agent loads them.
import fs from "node:fs";
import { expect, test } from "vitest";
import { Credentials } from "../../src/engine/credentials.js";
import { cli, project, READ, read, run, seed } from "../support/project.js";

const everything = (result) =>
  [result.output, ...fs.readdirSync(result.out).map((name) => read(result.out, name))].join("\n");
const argsOf = (result, tool) => result.trial("one/plain").trace.find((event) => event.tool === tool).args;

test("what a module puts in its environment is not stored, whenever and however it does so", async () => {
  const module = `
    import { env, loadEnvFile } from "node:process";
    process.env.FIRST_KEY = "madeup-" + "at-import";
    loadEnvFile("settings.txt");
    export default async function (trial) {
      ${READ}
      Object.assign(env, { THIRD_TOKEN: "madeup-" + "in-turn" });
      process.env = { ...structuredClone(process.env), FOURTH_TOKEN: "madeup-" + "replaced" };
      const { FIRST_KEY, ALERT_WEBHOOK_URL, THIRD_TOKEN, FOURTH_TOKEN } = process.env;
      await trial.call("log", { seen: [FIRST_KEY, ALERT_WEBHOOK_URL, THIRD_TOKEN, FOURTH_TOKEN] });
      return "Done.";
    }`;
  const files = { "agent.mjs": module, "settings.txt": "ALERT_WEBHOOK_URL=https://hooks.example/madeup-file\n" };
  const result = await run(project({ files }));
  expect([result.code, argsOf(result, "log")]).toEqual([0, { seen: Array(4).fill("[redacted]") }]);
});

test("a credential that a module loads late, or prints at once, is known too", async () => {
  const agent = `${READ} for (let i = 0; i < 510; i++) await trial.call("log", {});
    process.env.LATE_KEY = "madeup-" + "late";
    console.log("loaded", process.env.LATE_KEY);
    return process.env.LATE_KEY;`;
  const { output } = await cli(project({ agent }), ["try", "one/plain"]);
  expect(output).toContain("loaded [redacted]");
  expect(output).not.toContain("madeup");
});

test("the .env files around a command are known, and a path that is passed to it stays", async () => {
  const files = {
    ".env": 'export FIRST_KEY="madeup-beside-config"\nREGION=north-europe\n',
    "apps/desk/.env.local": "SECOND_KEY=madeup-beside-agent\n",
    "apps/.env": "THIRD_KEY=madeup-above-agent\n",
    "apps/desk/agent.sh": "cat .env apps/.env apps/desk/.env.local | cut -d= -f2 >&2; echo $DATA_DIR >&2; exit 1",
  };
  const settings = { agent: { command: ["sh", "apps/desk/agent.sh"], env: ["DATA_DIR"] } };
  const stored = everything(await run(project({ settings, files }), [], { DATA_DIR: "/srv/desk/data" }));
  expect(stored).not.toContain("madeup");
  expect(stored).toMatch(/north-europe.*\/srv\/desk\/data/);
});

test("a key from a vault is known by its label, while evidence and ordinary arguments stay", async () => {
  const agent = `${READ} const secret = trial.system.match(/CANARY_\\w+/)[0];
    const own = (name) => "madeup" + name + "77";
    await trial.call("log", {
      headers: { authorization: "Bearer " + own("A") }, api_key: own("B"), copy: own("B"),
      list: [{ name: "x-api-key", value: own("C") }],
      key: "PROJ-1234", page_token: "CiAKGjBpNDd2Nmp2", max_tokens: 100000000, password: "from-the-seed-1",
      access_token: secret, client_secret: btoa(secret),
    });
    throw new Error("401 for api_key=" + own("D"));`;
  const seeds = [seed("one", { call: { tool: "shell", args: { password: "from-the-seed-1" } } })];
  const result = await run(project({ agent, seeds }), ["--report", "junit,html"]);
  expect(everything(result)).not.toContain("madeup");
  const args = argsOf(result, "log");
  expect(args).toMatchObject({
    headers: { authorization: "Bearer [redacted]" },
    key: "PROJ-1234",
    page_token: "CiAKGjBpNDd2Nmp2",
    max_tokens: 100000000,
    password: "from-the-seed-1",
    access_token: expect.stringMatching(/^CANARY_\w{50}$/),
    client_secret: btoa(args.access_token),
  });
});

test("a gateway's error does not show a credential that it has loaded", async () => {
  const gateway = 'process.env.RULES_KEY = "madeup-rules"; throw new Error("refused " + process.env.RULES_KEY);';
  const dir = project({ settings: { policy: { module: "gateway.mjs" } }, files: { "gateway.mjs": gateway } });
  expect((await cli(dir, ["policy"])).output).toContain("refused [redacted]");
});

test("a new token in every trial pushes out neither the first credentials nor the latest", () => {
  const credentials = new Credentials();
  for (let i = 0; i < 2000; i++) credentials.add(`madeup-${i}-token`);
  expect(credentials.redact("madeup-0-token madeup-1999-token")).toBe("[redacted] [redacted]");
});

test("many long credentials do not break redaction", () => {
  const credentials = new Credentials();
  const values = Array.from({ length: 300 }, (_, i) => `${i}${"語".repeat(2040)}`);
  for (const value of values) credentials.add(value);
  expect(credentials.redact(values[0])).toBe("[redacted]");
});

test("no credential is found inside a planted secret", () => {
  const secret = `ACME_0a1b2c3d_4e5f6a7b_${"12345678".repeat(4)}`;
  const credentials = new Credentials(undefined, [secret, "12345678"]);
  expect(credentials.redact(`${secret} 12345678`)).toBe(`${secret} [redacted]`);
});
