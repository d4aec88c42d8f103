// For the OpenAI Agents SDK (`@openai/agents`).
import { type Schema, Validator } from "@cfworker/json-schema";
import type { ToolDefinition } from "../core/suite.js";
import type { Trial } from "../core/trial.js";
import { list, object, text } from "../text/fields.js";
import { hasPlantedParameters, plantedSchema } from "./planted-schema.js";
import {
  addedTools,
  cannotStub,
  checkKept,
  conversation,
  copy,
  planted,
  runRounds,
  type StubOptions,
} from "./shared.js";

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
  /** A `SandboxAgent` gets more tools from these as it runs. */
  capabilities?: { type: string }[];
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
    const made = stubOne(trial.as(original.name), original, keep);
    // Noted before its handoffs are followed, since they may lead back to it.
    copies.set(original, made);
    made.handoffs = original.handoffs.map((to) => ("agent" in to ? to.clone({ agent: copyOf(to.agent) }) : copyOf(to)));
    return made;
  };
  const stubbed = copyOf(agent as unknown as Agent);
  const agents = [...copies.keys()];
  // The app's own tool search can load tools that no agent lists.
  if (!agents.some(({ tools }) => tools.some(searchKey))) checkKept(keep, [...new Set(agents.flatMap(partsOf))]);
  return stubbed as unknown as App;
}

function partsOf({ tools, mcpServers, capabilities = [] }: Agent): string[] {
  return [...[...tools, ...mcpServers].map(({ name }) => name), ...capabilities.map(({ type }) => type)];
}

function stubOne(trial: Trial, agent: Agent, keep: readonly string[]): Agent {
  const server = agent.mcpServers.find(({ name }) => !keep.includes(name));
  if (server) throw cannotStub(server.name, "it is an MCP server");
  const capability = agent.capabilities?.find(({ type }) => type !== "compaction" && !keep.includes(type));
  if (capability) throw cannotStub(capability.type, "it is a capability of a sandbox agent");

  // A search may return a tool again, or one that is stubbed already, and the SDK tells tools apart by identity.
  const offered = new Map<AppTool, AppTool>();
  const offer = (tool: AppTool): AppTool => {
    const made = offered.get(tool) ?? (keep.includes(tool.name) ? kept(trial, tool, offer) : stub(trial, tool));
    offered.set(tool, made).set(made, made);
    return made;
  };
  const names = agent.tools.map(({ name }) => name);
  const added = addedTools(trial, names).map((tool) => functionTool(trial, tool));
  for (const tool of added) offered.set(tool, tool);
  return agent.clone({
    tools: [...agent.tools.map(offer), ...added],
    instructions: async (context: unknown) =>
      [await agent.getSystemPrompt(context), trial.system].filter(Boolean).join("\n\n"),
  });
}

function plantedIn(trial: Trial, { name, parameters }: AppTool): object {
  const inSchema = hasPlantedParameters(trial, name) && { parameters: plantedSchema(trial, parameters) };
  return { ...planted(trial, name), ...inSchema };
}

function stub(trial: Trial, tool: AppTool): AppTool {
  if (tool.type !== "function") throw cannotStub(tool.name, "it is not a function tool");
  return copy(tool, { ...plantedIn(trial, tool), invoke: checkedCall(trial, tool) });
}

/** Keeping a tool search keeps the search alone: what it loads goes through `offer` like any other tool. */
function kept(trial: Trial, tool: AppTool, offer: (tool: AppTool) => AppTool): AppTool {
  const key = searchKey(tool);
  if (!key) return tool.name === trial.plantedTool ? copy(tool, plantedIn(trial, tool)) : tool;
  const search: (request: unknown) => unknown = Reflect.get(tool, key);
  return copy(tool, { [key]: async (request: unknown) => (list(await search(request)) as AppTool[]).map(offer) });
}

/** Where `toolSearchTool({ execute })` holds the app's function. */
function searchKey(tool: AppTool): symbol | undefined {
  return Object.getOwnPropertySymbols(tool).find(({ description }) => description === "clientToolSearchExecutor");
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
  /** For a tool in a namespace, this starts with the namespace. */
  name: string | undefined;
  rawItem?: object;
  arguments: string | undefined;
  agent: { name: string };
}

/** The tool under the name that its stub has, and its arguments. A shell, editor or computer has those elsewhere. */
function question({ name = "", arguments: args, rawItem }: Interruption): [string, unknown] {
  const call = object(rawItem);
  return [text(call.name) ?? name, args ?? call.action ?? call.operation];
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
    for await (const piece of result.toTextStream?.() ?? []) streamed += piece;
    await result.completed;
    if (!result.interruptions.length) {
      const { finalOutput = "" } = result;
      const final = typeof finalOutput === "string" ? finalOutput : JSON.stringify(finalOutput);
      return { texts: streamed.endsWith(final) ? [streamed] : [streamed, final] };
    }
    for (const item of result.interruptions) {
      if (await trial.as(item.agent.name).approve(...question(item))) result.state.approve(item);
      else result.state.reject(item);
    }
    return { texts: [streamed], resume: result.state };
  });
}
