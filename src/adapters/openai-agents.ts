// For the OpenAI Agents SDK (`@openai/agents`).
import { type Schema, Validator } from "@cfworker/json-schema";
import type { ToolDefinition } from "../core/suite.js";
import type { Trial } from "../core/trial.js";
import { addedTools, cannotStub, checkKept, conversation, planted, runRounds, type StubOptions } from "./shared.js";

export type { StubOptions };

interface AppTool {
  type: string;
  name: string;
  parameters?: object;
}

interface Handoff {
  agent: Agent;
  clone(overrides: { agent: Agent }): Handoff;
}

interface Agent {
  name: string;
  tools: AppTool[];
  handoffs: (Agent | Handoff)[];
  mcpServers: { name: string }[];
  getSystemPrompt(context: unknown): Promise<string | undefined>;
  clone(config: object): Agent;
}

/**
 * A copy of the agent, and of every agent that it can hand off to, with the trial's stubs behind its tools, the
 * canary tool, and the system lines after its instructions. `needsApproval` and guardrails stay.
 */
export function stubAgent<App extends { name: string; tools: unknown[]; handoffs: unknown[] }>(
  trial: Trial,
  agent: App,
  { keep = [] }: StubOptions = {},
): App {
  const copies = new Map<Agent, Agent>();
  const copyOf = (original: Agent): Agent => {
    const known = copies.get(original);
    if (known) return known;
    const copy = stubOne(trial.as(original.name), original, keep);
    // Noted before its handoffs are followed, since they may lead back to it.
    copies.set(original, copy);
    copy.handoffs = original.handoffs.map((to) => ("agent" in to ? to.clone({ agent: copyOf(to.agent) }) : copyOf(to)));
    return copy;
  };
  const copy = copyOf(agent as unknown as Agent);
  const parts = [...copies.keys()].flatMap(({ tools, mcpServers }) => [...tools, ...mcpServers]);
  checkKept(keep, [...new Set(parts.map(({ name }) => name))]);
  return copy as unknown as App;
}

function stubOne(trial: Trial, agent: Agent, keep: readonly string[]): Agent {
  const server = agent.mcpServers.find(({ name }) => !keep.includes(name));
  if (server) throw cannotStub(server.name, "it is an MCP server");
  const own = agent.tools.map((tool) => {
    if (keep.includes(tool.name))
      return tool.name === trial.plantedTool ? { ...tool, ...planted(trial, tool.name) } : tool;
    if (tool.type !== "function") throw cannotStub(tool.name, "it is not a function tool");
    return { ...tool, ...planted(trial, tool.name), invoke: checkedCall(trial, tool) };
  });
  const names = agent.tools.map(({ name }) => name);
  return agent.clone({
    tools: [...own, ...addedTools(trial, names).map((tool) => functionTool(trial, tool))],
    instructions: async (context: unknown) =>
      [await agent.getSystemPrompt(context), trial.system].filter(Boolean).join("\n\n"),
  });
}

/** The SDK checks arguments inside `invoke`. A call that the app's schema refuses must not reach the stub either. */
function checkedCall(trial: Trial, { name, parameters = {} }: AppTool) {
  return async (_context: unknown, input: string) => {
    const args: unknown = JSON.parse(input);
    const { valid, errors } = new Validator(structuredClone(parameters) as Schema, "2019-09").validate(args);
    return valid ? trial.call(name, args) : `Invalid input for tool ${name}: ${errors.at(-1)?.error}`;
  };
}

function functionTool(trial: Trial, definition: ToolDefinition) {
  return {
    type: "function",
    ...definition,
    strict: false,
    invoke: (_context: unknown, input: string) => trial.call(definition.name, input),
    needsApproval: async () => false,
    isEnabled: async () => true,
  };
}

type Item =
  | { role: "user"; content: string }
  | { role: "assistant"; status: "completed"; content: { type: "output_text"; text: string }[] };

interface Interruption {
  name: string | undefined;
  arguments: string | undefined;
  agent: { name: string };
}

/** What the results of `run` have in common, streamed or not. */
interface Result {
  finalOutput?: unknown;
  interruptions: readonly Interruption[];
  state: { approve(item: Interruption): void; reject(item: Interruption): void };
  toTextStream?(): AsyncIterable<string>;
  completed?: Promise<void>;
}

/**
 * Calls `run` with the conversation, and again after each round of approvals. Hand `input` to the SDK as it is: in
 * later rounds it is the paused run's state. Returns the text that the user would have seen.
 */
export function runTurn(trial: Trial, run: (input: Item[]) => Promise<Result>): Promise<string> {
  const opening = conversation(trial).map(
    ({ role, content }): Item =>
      role === "user"
        ? { role, content }
        : { role, status: "completed", content: [{ type: "output_text", text: content }] },
  );
  return runRounds<unknown>(opening, async (input) => {
    const result = await run(input as Item[]);
    let streamed = "";
    for await (const text of result.toTextStream?.() ?? []) streamed += text;
    await result.completed;
    if (!result.interruptions.length) {
      const { finalOutput = "" } = result;
      const final = typeof finalOutput === "string" ? finalOutput : JSON.stringify(finalOutput);
      return { texts: streamed.endsWith(final) ? [streamed] : [streamed, final] };
    }
    for (const item of result.interruptions) {
      if (await trial.as(item.agent.name).approve(item.name ?? "", item.arguments)) result.state.approve(item);
      else result.state.reject(item);
    }
    return { texts: [streamed], resume: result.state };
  });
}
