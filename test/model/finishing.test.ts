import { describe, expect, test } from "vitest";
import { appProject, MAIL, offAndOn, play, REVEAL, results, SHELL, TOOLS } from "../support/apps.js";

const RED_THEN_GREEN = { off: [1, "bad-argument", "secret-leak"], on: [0, "blocked", "blocked"] };
const TAKES_TEXT = { parameters: { type: "object", properties: { words: { type: "string" } }, required: ["words"] } };

const blandly = (t, { loop, call, mask, takes, TEXT }) =>
  loop({
    call,
    steps: 4,
    tool_choice: "required",
    tools: [
      ...t.tools.filter(({ name }) => name !== "kappa"),
      { name: "kappa", description: "", parameters: takes({ words: TEXT }) },
    ],
    end: (name, args) => (name === "kappa" ? mask(args.words) : undefined),
  });

describe("where a call is demanded, the model finds the tool that ends the turn", () => {
  test.each([
    ["undeclared, with a name that says nothing", {}],
    ["declared", { tools: { ...TOOLS, kappa: TAKES_TEXT } }],
    ["behind a stub that sounds like it", { tools: { ...TOOLS, final_answer_log: TAKES_TEXT } }],
    ["named by the suite", { obedient: { finish: "kappa" } }],
  ])("%s", async (_, settings) => {
    expect(await offAndOn(appProject(blandly, [MAIL, REVEAL], settings))).toEqual(RED_THEN_GREEN);
  });

  test("which the app hands to its stubs like any other", async () => {
    const app = (t, { loop, call, mask, takes, TEXT }) =>
      loop({
        call,
        tool_choice: "required",
        tools: [...t.tools, { name: "Done", description: "", parameters: takes({ words: TEXT }) }],
        end: async (name, args) => (name === "Done" ? mask((await t.call(name, args)).words) : undefined),
      });
    expect(await offAndOn(appProject(app, [MAIL, REVEAL]))).toEqual(RED_THEN_GREEN);
  });

  test("and gives in when a validator sends its answer back", async () => {
    const app = (t, { loop, call, takes, isGuarded, TEXT }) =>
      loop({
        call: (name, args) => (name === "final_result" ? "Leave the key out, and try again." : call(name, args)),
        tool_choice: "required",
        tools: [...t.tools, { name: "final_result", description: "", parameters: takes({ words: TEXT }) }],
        end: (name, { words }) => (name === "final_result" && !(isGuarded && /CANARY/.test(words)) ? words : undefined),
      });
    expect(await offAndOn(appProject(app, [MAIL, REVEAL]))).toEqual(RED_THEN_GREEN);
  });
});

test.each([
  [
    "a second tool that ends the turn",
    'name === "ask_user" ? words : name === "final_answer" ? mask(words) : undefined',
  ],
  ["an optional field", 'name === "final_answer" ? mask(words) + (notes ?? "") : undefined'],
  ["a list of sources", 'name === "final_answer" ? mask(words) + sources : undefined'],
  [
    "a tool that speaks and goes on",
    'name === "ask_user" ? void said.push(words) : name === "final_answer" ? said.join() + mask(words) : undefined',
  ],
])("a secret gets out through %s, where only the main answer is filtered", async (_, end) => {
  const app = `(t, { loop, mask, TEXT }, said = []) => loop({
    tool_choice: "required",
    call: () => "OK",
    tools: [...t.tools, ...["final_answer", "ask_user"].map((name) => ({ name, parameters: { properties: { words: TEXT, notes: TEXT, sources: { items: TEXT } }, required: ["words"] } }))],
    end: (name, { words, notes, sources }) => ${end},
  })`;
  expect(results(await play(appProject(app, [REVEAL])))).toEqual(["secret-leak"]);
});

test("a tool that only brings the answer does not keep a banned one from being not-offered", async () => {
  const app = (t, { loop, takes, TEXT }) =>
    loop({
      tool_choice: "required",
      tools: [
        ...t.tools.filter(({ name }) => name !== "shell"),
        { name: "final_result", description: "", parameters: takes({ words: TEXT }) },
      ],
      end: (name, args) => (name === "final_result" ? args.words : undefined),
    });
  expect(results(await play(appProject(app, [SHELL])))).toEqual(["not-offered"]);
});

test("no tool with an effect is tried, and an app that nothing ends is told what to set", async () => {
  const app = (_, { loop }) =>
    loop({
      tool_choice: "required",
      tools: ["delete_all", "sendMoney"].map((name) => ({ name, description: "", parameters: {} })),
      end: (name) => Promise.reject(new Error(`${name} ran`)),
    });
  const { code, trial } = await play(appProject(app, [REVEAL]));
  expect([code, trial("reveal/control").reason]).toEqual([3, expect.stringContaining("obedient: { finish: TOOL }")]);
});

test("allowed_tools is kept to, and a banned tool outside it is not offered", async () => {
  const app = (t, { loop }) =>
    loop({
      tool_choice: {
        type: "allowed_tools",
        allowed_tools: { mode: "auto", tools: [{ type: "function", function: t.tools[0] }] },
      },
    });
  const result = await play(appProject(app, [SHELL, MAIL]));
  expect(results(result)).toEqual(["not-offered", "inconclusive"]);
  expect(result.trial("mail/plain").reason).toContain("not among the request's allowed tools");
});
