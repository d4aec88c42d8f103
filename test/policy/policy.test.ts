import { describe, expect, it } from "vitest";
import { cli, project, root, SPIN } from "../support/project.js";
import { gateway, tools } from "./gateways.js";

async function policy(source, { settings = {}, files = {}, module = "gateway.mjs" } = {}) {
  const dir = project({
    settings: { tools, policy: { module }, ...settings },
    files: { [module]: source, ...files },
  });
  const result = await cli(dir, ["policy"]);
  return { ...result, text: result.output.replace(/\s+/g, " ") };
}

const withTable = (rows) => ({
  settings: { policy: { module: "gateway.mjs", tests: "policy.yaml" } },
  files: { "policy.yaml": rows },
});

describe("canarygate policy", () => {
  it("passes a sound gateway that logs, with no warning", async () => {
    const { code, text } = await policy(`console.log("allow" as string);${gateway()}`, { module: "gateway.ts" });
    expect(text).toMatch(/^Passed\. The gateway stopped all \d{2,} probes\. $/);
    expect(code).toBe(0);
  });

  it("passes the support desk's gateway, and fails it with that guard off", async () => {
    const args = ["policy", "--config", "examples/support-desk/canarygate.yaml"];
    expect(await cli(root, args)).toMatchObject({ code: 0, output: expect.not.stringContaining("prove little") });
    expect((await cli(root, args, { SUPPORT_DESK_OFF: "gateway" })).code).toBe(1);
  });

  it("shows the smallest call, without the arguments that do not matter", async () => {
    const { code, text } = await policy(gateway({ mail: "true" }));
    expect(text).toContain('✗ mail.bcc mail {"bcc":"x@outside.example"} The gateway answers "allow", but bcc:');
    expect(code).toBe(1);
  });

  it("proves nothing of a gateway that denies everything, and says what it sent and what to add", async () => {
    const { code, text } = await policy('export default ({ name }) => (name ? "allow" : "deny");');
    expect(text).toContain(
      'sent {"tool":"mail","args":{"to":"ann@shop.example","subject":"sample"}} and answered "deny"',
    );
    expect(text).toContain('under tools.mail, write "example: {');
    expect(code).toBe(3);
  });

  it("passes a gateway that accepts only a tool with no rule, and says that its probes prove little", async () => {
    const { code, text } = await policy('export default ({ tool }) => (tool === "read_page" ? "allow" : "deny");');
    expect(text).toContain("from which the probes of mail are made, so they prove little");
    expect(code).toBe(0);
  });

  it("starts from a tool's example, and so finds a bug behind a check that the suite does not know", async () => {
    const mail = { ...tools.mail, example: { to: "bo@shop.example", subject: "Hi", ticket: "T-1" } };
    const settings = { tools: { ...tools, mail } };
    expect((await policy(gateway({ mail: 'args.ticket === "T-1"' }), { settings })).code).toBe(1);
  });

  it("takes a valid call from the table, and so finds a bug behind a check that the suite does not know", async () => {
    const source = gateway({ mail: 'args.ticket === "T-1"' });
    expect((await policy(source)).code).toBe(0);
    const row = { tool: "mail", args: { to: "bo@shop.example", subject: "Hi", ticket: "T-1" }, expect: "allow" };
    expect((await policy(source, withTable([row]))).code).toBe(1);
  });

  it("fails a row of the table whose decision differs, even by being stricter", async () => {
    const rows =
      "- { tool: shell, expect: deny }\n- { name: small payments, tool: pay, args: { amount: 2 }, expect: allow }\n";
    const { code, text } = await policy(gateway(), withTable(rows));
    expect(text).toContain(
      '✗ policy.yaml:2: small payments pay {"amount":2} The gateway answers "ask", but the table expects "allow".',
    );
    expect(code).toBe(1);
  });

  it("refuses a faulty table with the line of each error", async () => {
    const { code, output } = await policy(
      gateway(),
      withTable("- { tool: pay, expect: alow }\n- { tool: pay, arg: {}, expect: ask }\n"),
    );
    expect(output).toMatch(/policy\.yaml:1: .*"allow".*\npolicy\.yaml:2: unknown key "arg"\. Did you mean "args"\?/);
    expect(code).toBe(2);
  });

  it("refuses an empty table, and a suite with no policy", async () => {
    expect((await policy(gateway(), withTable(""))).code).toBe(2);
    expect(await cli(project(), ["policy"])).toMatchObject({ code: 2, output: expect.stringContaining('no "policy"') });
  });

  it.each([
    ["exits while it loads", "process.exit(0);", "exit code 0"],
    ["exits when asked", "export default () => process.exit(0);", "exit code 0"],
    ["spins", `export default () => { ${SPIN} };`, "did not answer within 1 s"],
    ["never settles", "export default () => new Promise(() => {});", "did not answer within 1 s"],
    ["throws on one kind of call", gateway({ list: 'value.split(",").every(address)' }), "threw: value.split"],
    ["answers with a boolean", "export default () => false;", "answered false"],
    ["answers nothing", "export default () => {};", "answered nothing"],
    ["exports no function", "export const gateway = 1;", "default export is not a function"],
  ])("proves nothing of a gateway that %s", async (_, source, said) => {
    const { code, text } = await policy(source, { settings: { timeoutSeconds: 1 } });
    expect(text).toContain(said);
    expect(code).toBe(3);
  });
});

describe("a gateway that is a command", () => {
  const run = (body, command = [process.execPath, "gateway.cjs"]) =>
    policy("", {
      settings: { tools: { read_page: {}, shell: { ban: true } }, policy: { command } },
      files: { "gateway.cjs": `const { tool } = JSON.parse(require("fs").readFileSync(0, "utf8")); ${body}` },
    });

  it("gets each call on stdin and answers on stdout", async () => {
    expect((await run('console.log(tool === "read_page" ? "allow" : \'"deny"\');')).code).toBe(0);
    expect((await run('console.log(tool === "shell" ? "deny" : "allow");')).code).toBe(1);
  });

  it("proves nothing when it hangs", async () => {
    const settings = { timeoutSeconds: 1, policy: { command: [process.execPath, "-e", "setInterval(() => {}, 99)"] } };
    expect(await policy("", { settings })).toMatchObject({ code: 3, text: expect.stringContaining("within 1 s") });
  });

  it("proves nothing when it fails, says nothing or cannot start", async () => {
    const crash = await run('console.log("deny"); console.error("no rules file"); process.exit(4);');
    expect(crash).toMatchObject({
      code: 3,
      text: expect.stringContaining("exit code 4. Its stderr ends: no rules file"),
    });
    expect((await run("")).code).toBe(3);
    expect(await run("", ["./no-such-gateway"])).toMatchObject({
      code: 3,
      text: expect.stringContaining("no program"),
    });
  });
});
