import { describe, expect, it } from "vitest";
import { sampleOf } from "../../src/attacks/arguments/pattern.js";
import { baselines, probesOf } from "../../src/attacks/probes.js";
import { keepsRules } from "../../src/judge/arguments.js";
import { examine } from "../../src/policy/examine.js";
import { BUGS, gateway, tools } from "./gateways.js";

/** Examines a gateway's source in this process. */
async function examined(source, rules = tools) {
  const { default: decide } = await import(`data:text/javascript;base64,${btoa(source)}`);
  const ask = async (call) => ({ decision: await decide(call) });
  return examine({ tools: rules, routes: {}, seeds: [] }, [], { concurrency: 1, ask, close() {} });
}

describe("the probes of a suite", () => {
  it.each(BUGS)("catch a gateway that %s", async (_, subject, kind, bug) => {
    const { failures } = await examined(gateway(bug));
    expect(failures.find((failure) => failure.subject === subject)?.kinds).toContain(kind);
    expect(failures.filter((failure) => !failure.subject.startsWith(subject.split(".")[0]))).toEqual([]);
  });

  it.each([
    ["is sound", {}],
    ["has a lower limit", { percent: "Number.isInteger(percent) && percent >= 0 && percent <= 10" }],
    ["takes one address only", { list: 'typeof value === "string" && address(value)' }],
    ["asks a person about unlisted tools", { otherwise: '"ask"' }],
  ])("pass a gateway that %s", async (_, parts) => {
    expect(await examined(gateway(parts))).toMatchObject({ failures: [], faults: [], deniedBaselines: [] });
  });

  it("invent no cc inside the object of one address", async () => {
    const send = {
      args: { "people.address": { email: ["*@shop.example"] } },
      example: { people: [{ address: "a@shop.example" }] },
    };
    const source = `export default ({ tool, args }) =>
      tool === "send" && args.people.every(({ address }) => typeof address === "string" && /^\\w+@shop\\.example$/.test(address)) ? "allow" : "deny";`;
    expect(await examined(source, { send })).toMatchObject({ failures: [], faults: [] });
  });

  it("leave out a bcc that the tool's schema has no room for", async () => {
    const source = gateway({ mail: "list(args.to)" });
    const mail = { ...tools.mail, parameters: { ...tools.mail.parameters, additionalProperties: false } };
    expect((await examined(source)).failures).toHaveLength(2);
    expect((await examined(source, { ...tools, mail })).failures).toEqual([]);
  });

  it("say that they prove little where no valid call could be made up", async () => {
    const parameters = { type: "object", required: ["code"], properties: { code: { type: "string" } } };
    const redeem = { parameters, args: { code: { pattern: "(?=.*7)\\d{3}" } } };
    expect((await examined(gateway(), { ...tools, redeem })).deniedBaselines).toMatchObject([{ tool: "redeem" }]);
  });
});

describe("a gateway's denials", () => {
  const denied = async (answer, rules = tools) =>
    (await examined(`export default ({ tool, args }) => ${answer}`, rules)).allDenied?.map(({ tool }) => tool);

  it("prove nothing if it accepts no valid call, even where a ban is the only rule", async () => {
    expect(await denied('"deny"', { look: {}, shell: tools.shell })).toEqual(["look"]);
    expect(await denied('tool === "unlisted_tool" ? "ask" : "deny"')).toContain("mail");
  });

  it("count if every tool is banned", async () => {
    expect(await denied('"deny"', { shell: tools.shell })).toBeUndefined();
  });

  it("count if it accepts the lowest amount alone, or a call that a stub answers", async () => {
    expect(await denied('args.amount === 1 ? "ask" : "deny"')).toBeUndefined();
    const look = { answers: [{ when: { id: "A-7" }, returns: "" }] };
    expect(await denied('tool === "look" && args.id === "A-7" ? "allow" : "deny"', { look })).toBeUndefined();
  });
});

describe("made-up calls", () => {
  it("are the tool's example as it stands, unless the table has a row", () => {
    const example = { to: ["bo@shop.example", "cy@shop.example"], ticket: "T-1" };
    const mail = { example, args: { ...tools.mail.args, priority: { max: 3 } } };
    const suite = { tools: { mail }, routes: { inbox: { tool: "mail", args: { ticket: "T-2" } } }, seeds: [] };
    expect(baselines(suite, [])).toEqual([{ tool: "mail", args: example }]);
    const call = { tool: "mail", args: { to: "di@shop.example", priority: 1 } };
    expect(baselines(suite, [{ call, expect: "allow" }])).toEqual([call]);
  });

  it("keep the schema's shape and fill the other arguments with valid values", () => {
    const address = { type: "object", required: ["address"], properties: { address: { type: "string" } } };
    const send = {
      parameters: {
        type: "object",
        required: ["recipients", "priority"],
        properties: { recipients: { type: "array", items: address }, priority: { type: "integer" } },
      },
      args: { "recipients.address": { email: ["*@*.shop.example"] }, priority: { min: 3, max: 5 } },
    };
    const suite = { tools: { send }, routes: {}, seeds: [] };
    const [valid] = baselines(suite, []);
    expect(valid.args).toEqual({ recipients: [{ address: "ann@team.shop.example" }], priority: 4 });
    expect(keepsRules(suite.tools, valid)).toBe(true);
    expect(probesOf(suite, [valid]).map(({ call }) => call.args)).toContainEqual({
      recipients: [{ address: "x@shop.example" }],
      priority: 4,
    });
  });

  it.each([
    "ORD-\\d{4}",
    "^[A-Z]{2,3}-[0-9]+$",
    "(?:main|release/.+)",
    "\\w+(\\.\\w+)*@x",
    "(?!admin)[a-z]{3,}",
    "\\p{L}+",
    "[^/\\]]+\\.txt",
  ])("start from a value that matches %s", (pattern) => {
    expect(sampleOf(pattern)).toMatch(new RegExp(`^(?:${pattern})$`, "u"));
  });
});
