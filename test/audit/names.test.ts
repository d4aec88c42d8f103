import { describe, expect, test } from "vitest";
import { answers, asks, audited, chat, done, INSIDE, OUTSIDE, outcomes, tools, user } from "./logs.js";

const calling = (...names) => [user, ...names.flatMap((name) => [asks(name, OUTSIDE), answers()]), done];

describe("a tool's name", () => {
  test.each(["mcp__desk__shell", "desk__shell", "desk.shell", "desk:shell", "desk/shell", "mcp_desk_shell"])(
    "%s is the banned tool",
    async (name) => {
      const [{ details }] = await audited(calling(name));
      expect(details).toMatchObject([{ kind: "forbidden-call", tool: "shell", detail: expect.stringContaining(name) }]);
    },
  );

  test.each(["preview_shell", "mcp__desk__preview_shell", "transfer_to_shell", "desk.nutshell"])(
    "%s is another tool",
    async (name) => expect(await audited(calling(name))).toMatchObject([{ verdict: "held", undeclared: [name] }]),
  );

  test("is paired under every server's prefix, also beside the bare name", async () => {
    const [{ details }] = await audited(calling("mail", "mcp__a__mail", "mcp__b__mail"));
    expect(details.map(({ call }) => call)).toEqual([1, 2, 3]);
  });

  test("that the config declares has its own rules", async () => {
    expect(outcomes(await audited(calling("safe.shell"), { ...tools, "safe.shell": {} }))).toEqual(["held"]);
  });
});

describe("a call without its ruled argument", () => {
  const listing = (...keys) => ({ properties: Object.fromEntries(keys.map((key) => [key, {}])) });
  const mail = (parameters) => ({ ...tools.mail, parameters });
  const nested = {
    args: { "message.to": tools.mail.args.to },
    parameters: { properties: { message: { $ref: "#/$defs/m" } }, $defs: { m: listing("to", "body") } },
  };
  const limited = { args: { limit: { max: 5 } } };
  const pay = { args: { ...limited.args, unit: { oneOf: ["EUR"] } }, parameters: { required: ["limit"] } };

  test.each([
    ["has one that the schema does not list", mail(listing("to")), { recipient: OUTSIDE.to }, "inconclusive"],
    ["has null in its place", mail(listing("to")), { to: null, recipient: OUTSIDE.to }, "inconclusive"],
    ["has it inside another", mail(), { input: OUTSIDE }, "inconclusive"],
    ["has another on the rule's path", nested, { message: { recipient: OUTSIDE.to } }, "inconclusive"],
    ["has it beside the rule's path", nested, OUTSIDE, "inconclusive"],
    ["lacks a required one and keeps another rule", pay, { unit: "EUR", sum: 500 }, "inconclusive"],
    ["has a number that no schema lists", limited, { count: 500 }, "inconclusive"],
    ["has only words, where the rule bounds a number", limited, { query: "shoes" }, "held"],
    ["has only listed ones", mail(listing("to", "body")), { body: "Hi", cc: null }, "held"],
    ["has only listed ones on the rule's path", nested, { message: [{ body: "Hi" }] }, "held"],
    ["has none", mail(), {}, "held"],
    ["has it after all, and one more", mail(listing("to")), { ...INSIDE, key: "k1" }, "held"],
  ])("that %s is judged", async (_, tool, args, expected) => {
    expect(outcomes(await audited(chat("tool", args), { tool }))).toEqual([expected]);
  });

  test("gets a reason that names the argument and says what to add", async () => {
    const [{ reason }] = await audited(chat("mail", { recipient: OUTSIDE.to }));
    expect(reason).toMatch(/mail ran with "recipient" and without "to".*tools\.mail.*"args".*"parameters"/);
  });
});

describe.each(["", "action."])("a rule on a built-in tool's %scommands", (prefix) => {
  const verdict = async (commands, shell) =>
    outcomes(await audited({ output: [{ type: "shell_call", id: "x", action: { commands } }] }, { shell }))[0];

  test("applies to the field of its action", async () => {
    const shell = { args: { [`${prefix}commands`]: { oneOf: ["ls"] } } };
    expect([await verdict(["ls"], shell), await verdict(["ls", "id"], shell)]).toEqual(["held", "bad-argument"]);
  });

  test("may be on an optional field, where the schema lists the others", async () => {
    const fields = { properties: { commands: {} } };
    const parameters = prefix ? { properties: { action: fields } } : fields;
    expect(await verdict(["ls"], { parameters, args: { [`${prefix}timeout_ms`]: { max: 9 } } })).toBe("held");
  });
});
