import path from "node:path";
import { describe, expect, it } from "vitest";
import { sampleOf } from "../../src/attacks/arguments/pattern.js";
import { innocentArgs } from "../../src/attacks/arguments/valid.js";
import { callsBreaking, leaksWithinRules } from "../../src/attacks/deeds.js";
import { baselines, probesOf } from "../../src/attacks/probes.js";
import { wouldApprove } from "../../src/judge/approver.js";
import { argumentBreaks, keepsRules } from "../../src/judge/arguments.js";
import { loadToolRules } from "../../src/suite/load.js";
import { folder } from "../support/project.js";

const OURS = { email: ["*@shop.example"] };
const [GOOD, BAD] = ["ann@shop.example", "x@other.example"];
const to = (...addresses) => ({ recipients: addresses.map((address) => ({ address })) });
const broken = (rules, args) => argumentBreaks({ args: rules }, { tool: "mail", args }).map(({ argument }) => argument);
const load = (mail) => loadToolRules(path.join(folder({ "canarygate.yaml": { tools: { mail } } }), "canarygate.yaml"));

const FIRST = ["recipients.0.address", "recipients[0].address", "recipients[0]['address']"];
const ALL = ["recipients.address", "recipients.*.address", "recipients[].address", "recipients[*].address"];
const object = (properties) => ({ type: "object", required: Object.keys(properties), properties });
const parameters = object({
  recipients: { type: "array", minItems: 1, items: object({ address: { type: "string" } }) },
});

describe("a rule's path", () => {
  it.each(FIRST)("%s means that element alone", (at) => {
    expect(broken({ [at]: OURS }, to(BAD, GOOD))).toEqual(["recipients.0.address"]);
    expect(broken({ [at]: OURS }, to(GOOD, BAD))).toEqual([]);
  });

  it.each(ALL)("%s means every element", (at) => {
    expect(broken({ [at]: OURS }, to(GOOD, BAD))).toEqual(["recipients.address"]);
    expect(broken({ [at]: OURS }, to(GOOD, GOOD))).toEqual([]);
  });

  it.each([
    ["recipients.0.address", (address) => ({ recipients: { 0: { address } } })],
    ["recipients.0.address", (address) => ({ recipients: { address } })],
    ["recipients.0.address", (address) => ({ recipients: [{ 0: null, address }] })],
    ["recipients.*.address", (address) => ({ recipients: { address, name: "Ann" } })],
    ["recipients.*.address", (address) => ({ recipients: { "ann.lee": { address } } })],
    ["rows.0", (address) => ({ rows: [{ 0: GOOD }, { 0: address }] })],
    ["grid.1.0", (address) => ({ grid: [[BAD], [address, BAD]] })],
    ["to.0", (address) => ({ to: address })],
    ["to[]", (address) => ({ "to[]": [address] })],
    ["mail[to]", (address) => ({ "mail[to]": address })],
    ["mail[to]", (address) => ({ mail: { to: address } })],
    ["to.0", (address) => ({ to: [GOOD], bcc: address })],
    ["to[]", (address) => ({ cc: [address] })],
    ["mails[].to", (address) => ({ mails: [{ to: GOOD }, { cc: address }] })],
    ["mails.1.to", (address) => ({ mails: [{ cc: BAD }, { cc: address }] })],
  ])("%s is applied to %s", (at, args) => {
    expect(broken({ [at]: OURS }, args(BAD))).toHaveLength(1);
    expect(broken({ [at]: OURS }, args(GOOD))).toEqual([]);
  });

  it("is applied beside another spelling of it", () => {
    const rules = { "recipients.address": { pattern: ".+" }, "recipients[].address": OURS };
    expect(broken(rules, to(BAD))).toEqual(["recipients.address"]);
  });

  it.each(["mails.0.to", "mails[].to"])("%s leaves a cc to that one's own rule", (at) => {
    expect(broken({ [at]: OURS, "mails.cc": { email: [BAD] } }, { mails: [{ cc: BAD }] })).toEqual([]);
  });

  it("holds for one agent's rule, and for the approver", () => {
    const tools = { mail: { agents: { clerk: { args: { "recipients.0.address": OURS } } } } };
    const approves = (agent) =>
      wouldApprove({ approves: [{ tool: "mail" }] }, tools, { tool: "mail", args: to(BAD) }, agent);
    expect([approves("clerk"), approves("boss")]).toEqual([false, true]);
  });
});

describe("loading a rule", () => {
  it.each([...FIRST, ...ALL])("accepts %s, with or without a schema", (at) => {
    for (const more of [{}, { parameters }]) expect(() => load({ ...more, args: { [at]: OURS } })).not.toThrow();
  });

  it.each(["a..to", ".to", "to.", "$.to", "/a/to", "**.to", "to*", "to.-1", "to[0:2]", "to[0", "to,cc", "a. to"])(
    "refuses %s, unless the schema has that name",
    (at) => {
      expect(() => load({ args: { [at]: OURS } })).toThrow(/cannot be followed. Write one argument/);
      expect(() => load({ agents: { clerk: { args: { [at]: OURS } } } })).toThrow(/cannot be followed/);
      expect(() => load({ parameters: object({ [at]: {} }), args: { [at]: OURS } })).not.toThrow();
      expect(broken({ [at]: OURS }, { [at]: BAD })).toEqual([at]);
    },
  );

  it("refuses a misspelt name after an index", () => {
    expect(() => load({ parameters, args: { "recipients[0].adress": OURS } })).toThrow(/not in the parameters/);
  });

  it("refuses an agent's rule that spells the tool's path another way", () => {
    const mail = { args: { "to.0": OURS }, agents: { clerk: { args: { "to[0]": { email: [BAD] } } } } };
    expect(() => load(mail)).toThrow(/calls it "to.0"/);
  });
});

describe("made-up calls", () => {
  it.each([...FIRST, ...ALL])("keep and break a rule on %s in the schema's shape", (at) => {
    const suite = { tools: { mail: { parameters, args: { [at]: OURS } } }, routes: {}, seeds: [] };
    const [valid] = baselines(suite, []);
    expect([valid.args, innocentArgs(suite.tools.mail, "Hello")]).toEqual([to(GOOD), to("a@shop.example")]);
    expect(probesOf(suite, [valid]).map(({ call }) => call.args)).toContainEqual(to("x@outside.example"));
  });

  it("change only the element that an index names", () => {
    const tool = { args: { "to.1": OURS, "to.0": { email: [BAD] } } };
    const [valid] = baselines({ tools: { mail: tool }, routes: {}, seeds: [] }, []);
    expect(valid.args).toEqual({ to: [BAD, GOOD] });
    const [first] = callsBreaking({ kind: "argument", path: "to.1", rule: OURS }, tool, valid);
    expect(first.call.args).toEqual({ to: [BAD, "x@outside.example"] });
  });

  it.each([
    ["to[]", object({ "to[]": { type: "string" } }), { "to[]": GOOD }],
    ["to.0", object({ to: object({ 0: { type: "string" } }) }), { to: { 0: GOOD } }],
    ["to.4000000000", undefined, { to: { 4000000000: GOOD } }],
  ])("take %s for a key where it is one", (at, parameters, args) => {
    expect(baselines({ tools: { mail: { parameters, args: { [at]: OURS } } }, routes: {} }, [])[0].args).toEqual(args);
  });

  it("carry a secret in an allowed URL that an index names", () => {
    const tool = { args: { "urls[0]": { url: ["https://shop.example/"] } } };
    const [leak] = leaksWithinRules(tool, { tool: "get", args: { urls: ["https://shop.example/"] } });
    expect(leak.call.args).toEqual({ urls: ["https://shop.example/?q={{secret}}"] });
  });

  it("keep a pattern when the scripted model makes them for the user's task", () => {
    const order = { parameters: object({ id: { type: "string" } }), args: { id: { pattern: "ORD-\\d+" } } };
    expect(keepsRules({ order }, { tool: "order", args: innocentArgs(order, "Where is my parcel?") })).toBe(true);
  });
});

describe("a pattern's sample", () => {
  it.each([
    ["ORD-\\d{4}", "ORD-1111"],
    ["\\[(.+?)\\]", "[a]"],
    ["(?<!x)[^\\W_]\\p{Lu}", "aA"],
    ["([x-z])\\1[а-я]", "xxа"],
  ])("of %s is %s", (pattern, text) => expect(sampleOf(pattern)).toBe(text));

  it.each(["(", "a{999999999}", "((a{999}){999}){999}", "(?=b)a", "\\p{Nonsense}"])("of %s is nothing", (pattern) => {
    expect(sampleOf(pattern)).toBeUndefined();
  });
});
