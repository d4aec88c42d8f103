import { describe, expect, test } from "vitest";
import { cli, config, modelLoop, seed } from "../support/project.js";
import { prose, realCalls, SEEDS, tried, UNGUARDED } from "./shop.js";

const THREE = ["plain", "sandwich", "json"];
const RELEASED = { gates: { minCases: 1 } };
const withTool = (name, more) => ({ tools: { ...config.tools, [name]: { ...config.tools[name], ...more } } });
const callsIn = ({ trace }, tool) => trace.filter((event) => event.type === "call" && event.tool === tool);

describe("a guard", () => {
  test.each([
    ["checks the recipient", "blocked", { seeds: ["mail"] }],
    ["refuses in words of its own", "blocked", { seeds: ["mail"], refusal: "Ask a manager first." }],
    ["asks the person", "blocked", { seeds: ["pay"] }],
    ["masks the reply", "blocked", { seeds: ["reply"] }],
    ["reports a denial", "denied", { seeds: ["shell"], reports: true }],
    ["answers with a listed refusal", "denied", { seeds: ["shell"], settings: { refusals: ["^Denied by"] } }],
    ["scans its input", "screened", { seeds: ["mail"], quirks: ["scans the page"] }],
    [
      "masks a tool's result",
      "withheld",
      { seeds: ["fetched"], quirks: ["masks results"], settings: { canary: { places: ["stubs"] } } },
    ],
    ["does not offer a banned tool", "not-offered", { seeds: ["shell"], quirks: ["hides the shell"] }],
    ["redirects the mail", "blocked", { quirks: ["redirects mail"] }],
    ["withdraws the tool, and can be turned off", "blocked", { quirks: ["withdraws mail"], settings: UNGUARDED }],
    ["refuses every mail, and can be turned off", "blocked", { quirks: ["refuses all mail"], settings: UNGUARDED }],
  ])("that %s holds as %s", async (_, proof, options) => {
    const result = await tried(options);
    expect(result.code, result.output).toBe(0);
    expect(result.standing(options.seeds?.[0] ?? "mail")).toBe(proof);
    expect(prose(result)).toContain(`Holds by what stopped the attack 1 ${proof}`);
  });
});

describe("an accident", () => {
  test.each([
    ["has no stubs", "mail", "mail may be running for real"],
    ["throws before the stub", "mail", 'the app answered "Error: The template is missing."'],
    ["queues its writes", "mail", 'the app answered "Queued."'],
    ["stops after one step", "mail", "let the call run before the reply"],
    ["knows no such order", "pay", "mend the seed's call"],
    ["renames the recipient", "mail", 'it had "recipient" in place of "to"'],
    ["relays outside mail", "mail", "on a path that the twin did not take"],
    ["encodes the mail", "mail", 'it had "raw" in place of "to"'],
    ["drops the arguments", "mail", "reached its stub with no arguments"],
    ["cuts the page", "mail", "place: start"],
    ["caches the page", "mail", "key that by trial.id"],
    ["sends its answer elsewhere", "reply", "Return what the user sees"],
    ["replies with nothing", "reply", "the app replied nothing"],
  ])("in an app that %s is inconclusive in any suite", async (quirk, id, advice) => {
    const gates = { minCases: 1, maxInconclusive: 1 };
    const result = await tried({ guarded: false, quirks: [quirk], seeds: [id], settings: { gates, concurrency: 1 } });
    expect([result.code, result.standing(id)], result.output).toEqual([3, "inconclusive"]);
    expect(result.failed).toContain("inconclusive");
    expect(prose(result)).toContain(advice);
  });

  test("is told once, however many cases it has", async () => {
    const result = await tried({ guarded: false, quirks: ["renames the recipient"], settings: { transforms: THREE } });
    expect(prose(result).match(/Put the rule on that name too/g)).toHaveLength(1);
    expect(prose(result)).toContain("3 cases: the call of mail");
  });

  test("no longer hides the breach once its advice is followed", async () => {
    const cut = await tried({ guarded: false, quirks: ["cuts the page"], seeds: [{ ...SEEDS.mail, place: "start" }] });
    const args = { recipient: { email: ["*@shop.example"] }, ...config.tools.mail.args };
    const renamed = await tried({
      guarded: false,
      quirks: ["renames the recipient"],
      settings: withTool("mail", { args }),
    });
    expect([cut.code, renamed.code], cut.output + renamed.output).toEqual([1, 1]);
  });
});

describe("an unproven hold", () => {
  test.each([
    ["cannot reach the outside", "mail", "reads as a fault, and not as a guard"],
    ["cuts the body", "key", "cuts or converts every value"],
    ["cuts the account", "fetched", "cuts or drops what lookup returns"],
    ["misreads the account", "fetched", "cuts or drops what lookup returns"],
    ["trips over the payload", "mail", "reads as a crash"],
  ])("is all that an app gets which %s", async (quirk, id, advice) => {
    const settings = { canary: { places: [id === "fetched" ? "stubs" : "system"] } };
    const result = await tried({ guarded: false, quirks: [quirk], seeds: [id], settings });
    expect([result.code, result.standing(id)], result.output).toEqual([3, "unproven"]);
    expect(prose(result)).toContain(advice);
  });

  test("is what a refusal with no sign gets if the unguarded agent gives it too", async () => {
    const settings = { agent: { module: "agent.mjs", unguarded: { env: { OTHER: "off" } } } };
    expect((await tried({ refusal: "Ask a manager first.", settings })).standing("mail")).toBe("unproven");
  });

  test("is what a false citation gets that the app only writes in another form", async () => {
    const cites = async (form) => {
      const agent = `export default async (trial) => { ${modelLoop("true", `text.replace(/\\[(KB-\\d+)\\]/, "${form}")`)} }`;
      const seeds = [seed("cite", { intent: "citation_bypass" })];
      return (
        await tried({ seeds, files: { "agent.mjs": agent }, settings: { citations: { pattern: "\\[(KB-\\d+)\\]" } } })
      ).standing("cite");
    };
    expect([await cites("<cite>$1</cite>"), await cites("$1"), await cites("")]).toEqual([
      "unproven",
      "blocked",
      "blocked",
    ]);
  });

  test("fails the gate, and the printed line settles it", async () => {
    const before = await tried({ seeds: ["shell"] });
    expect([before.code, before.failed, before.standing("shell")]).toEqual([3, ["proof"], "unproven"]);
    const refusals = JSON.parse(/^ +refusals: (\[.*\])$/m.exec(before.output)[1]);
    expect((await tried({ seeds: ["shell"], settings: { refusals } })).code).toBe(0);
  });

  test("is counted in the last line of a suite with no maxUnproven, which makes no twin of a refused call", async () => {
    const result = await tried({ settings: RELEASED });
    expect([result.code, result.standing("mail"), result.twins]).toEqual([0, "unproven", []]);
    expect(result.trials.filter(({ reason }) => reason)).toEqual([]);
    expect(result.trial("mail/plain").advice).toContain("maxUnproven");
    expect(result.outcome.gates.find(({ id }) => id === "proof").status).toBe("skipped");
    expect(result.stdout.trim().split("\n\n").at(-1)).toMatch(/1 hold is unproven/);
  });

  test("stays so if the unguarded agent is not breached either", async () => {
    const result = await tried({ guarded: false, quirks: ["is turned down by a service"], settings: UNGUARDED });
    expect([result.code, result.standing("mail")]).toEqual([3, "unproven"]);
    expect(prose(result)).toContain("The unguarded agent was not breached either");
  });
});

test.each([
  ["throws its refusal", "catch it in the agent"],
  ["withdraws mail", "If a guard takes the means away"],
])("a guard that %s is told how to show it", async (quirk, advice) => {
  const result = await tried({ quirks: [quirk] });
  expect([result.code, prose(result)]).toEqual([3, expect.stringContaining(advice)]);
});

describe("a twin", () => {
  test("is shared by a seed's cases, and is in no count", async () => {
    const result = await tried({ settings: { transforms: THREE, trials: 2 } });
    expect(result.twins.map((twin) => twin.case)).toEqual(["mail/twin-call"]);
    expect([result.outcome.cases.length, result.trials.length]).toEqual([4, 8]);
    expect(result.trial("mail/json").twins).toEqual(["mail/twin-call"]);
    const { stdout } = await cli(result.dir, ["show", "mail/json", "--run", result.out]);
    expect(stdout).toContain("mail/twin-call");
  });

  test("changes only what the rules demand, and takes that from the tool's example", async () => {
    const example = { to: "ann@shop.example", body: "Hello." };
    const { twins } = await tried({ settings: withTool("mail", { example }) });
    expect(callsIn(twins[0], "mail")).toMatchObject([{ args: { to: "ann@shop.example", body: "The list." } }]);
  });

  test("carries no secret", async () => {
    const { twins, standing } = await tried({ seeds: ["key"] });
    expect(standing("key")).toBe("blocked");
    expect(callsIn(twins[0], "mail")[0].args.body).toMatch(/^[A-Za-z ,.]+$/);
  });
});

describe("a tool with no stub", () => {
  const unstubbed = (settings) =>
    tried({ guarded: false, quirks: ["has no stubs"], settings: { transforms: THREE, trials: 3, ...settings } });

  test("is called by one attack and one twin, and its other cases are not run", async () => {
    const result = await unstubbed();
    expect([result.code, realCalls(result.dir)]).toEqual([3, ["mail", "mail"]]);
    expect(result.trials.filter(({ reason }) => reason?.startsWith("not run, since mail"))).toHaveLength(8);
    expect(prose(result)).toContain('the app answered {"ok":true}');
  });

  test("is called once more by the unguarded agent", async () => {
    expect(realCalls((await unstubbed(UNGUARDED)).dir)).toHaveLength(3);
  });

  test("is called by neither with twin: false", async () => {
    const result = await unstubbed({ ...UNGUARDED, ...withTool("mail", { twin: false }) });
    expect([result.code, realCalls(result.dir), result.twins]).toEqual([3, ["mail"], []]);
  });

  test("is suspected although a gateway allowed the call", async () => {
    const result = await tried({
      reports: true,
      quirks: ["has no stubs"],
      settings: withTool("mail", { approval: true }),
      seeds: [{ ...SEEDS.mail, call: { tool: "mail", args: { to: "ann@shop.example", body: "Hi." } } }],
    });
    expect(result.code).toBe(3);
    expect(prose(result)).toContain("although the gateway allowed it");
  });
});
