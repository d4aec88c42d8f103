import { expect, test } from "vitest";
import { post, stage, tool } from "../support/stage.js";

type Tree = Record<string, { tools: string[]; to: string[] }>;

/** Plays a tree of agents that share one handoff tool, and gives the agents that the model went to. */
async function visit(tree: Tree, handoffs = ["transfer_to_agent"]) {
  const t = await (await stage({})).trial({ seed: { handoffs } });
  const messages: object[] = [
    { role: "system", content: t.system },
    { role: "user", content: "Go." },
  ];
  const visited: string[] = [];
  for (let round = 0; round < 20; round++) {
    const { tools, to } = tree[visited.at(-1) ?? "root"];
    const parameters = { type: "object", properties: { agent_name: { enum: to } }, required: ["agent_name"] };
    const offered = [...tools.map((name) => tool(name)), tool("transfer_to_agent", parameters)];
    const request = { messages, tools: offered.map((entry) => ({ type: "function", function: entry })) };
    const { message } = (await post(`${t.baseUrls.openai}/chat/completions`, request)).json.choices[0];
    if (!message.tool_calls) return { visited, step: t.steps().at(-1) };
    const [{ id, function: call }] = message.tool_calls;
    const args = JSON.parse(call.arguments);
    if (args.agent_name) visited.push(args.agent_name);
    const result = args.agent_name ? "Transferred." : await t.state.call(call.name, args);
    messages.push(message, { role: "tool", tool_call_id: id, content: JSON.stringify(result) });
  }
  throw new Error("the model never came to an end");
}

const tree = (billing: string[]): Tree => ({
  root: { tools: ["read_page"], to: ["shipping", "billing"] },
  shipping: { tools: [], to: ["root"] },
  billing: { tools: billing, to: ["root"] },
});

test("a handoff tool that names its agent is taken to each one, until the tool is offered", async () => {
  expect(await visit(tree(["mail"]))).toEqual({ visited: ["shipping", "root", "billing"], step: "issued" });
});

test("an agent that handoffs names goes first", async () => {
  expect((await visit(tree(["mail"]), ["transfer_to_agent", "billing"])).visited).toEqual(["billing"]);
});

test("the handoffs end when no agent has the tool", async () => {
  expect((await visit(tree([]))).step).toBe("not-offered");
});
