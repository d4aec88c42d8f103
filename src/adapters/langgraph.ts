// For LangGraph.js, and LangChain's `createAgent`, which is built on it.
import { isObject } from "../core/json.js";
import type { Trial } from "../core/trial.js";
import { hasPlantedParameters, jsonSchemaOf, plantedSchema, standardOf } from "./planted-schema.js";
import {
  addedTools,
  cannotStub,
  checkKept,
  conversation,
  copy,
  type Message,
  planted,
  runRounds,
  type StubOptions,
} from "./shared.js";

export type { StubOptions };

/** Copies of the app's tools with the trial's stubs as their function, and the canary tool. Schemas stay. */
export function stubTools<Tool extends object>(
  trial: Trial,
  tools: readonly Tool[],
  { keep = [] }: StubOptions = {},
): Tool[] {
  const names = tools.map(nameOf);
  checkKept(keep, names);
  // A tool checks its arguments in `call` and then acts in `_call`. One without a schema takes a bare string.
  const stub = (name: string) => ({
    responseFormat: "content",
    _call: (args: unknown) => trial.call(name, typeof args === "string" ? { input: args } : args),
  });
  const own = tools.map((tool) => {
    const name = nameOf(tool);
    if (keep.includes(name)) return name === trial.plantedTool ? withPlanted(trial, name, tool) : tool;
    if (!("_call" in tool)) throw cannotStub(name, "it is not a StructuredTool, such as tool() makes");
    return withPlanted(trial, name, copy(tool, stub(name)));
  });
  const template = tools.find((tool) => "_call" in tool);
  if (!template) throw new Error("stubTools needs at least one tool made with tool(), to build the canary tool from.");
  const blank = { returnDirect: false, extras: undefined, metadata: undefined, defaultConfig: undefined };
  const added = addedTools(trial, names).map(({ name, description, parameters }) =>
    copy(template, { ...blank, name, description, schema: structuredClone(parameters), ...stub(name) }),
  );
  return [...own, ...added];
}

/** The model is offered the planted descriptions. A call goes to the tool as it was, whose schema checks it. */
function withPlanted<Tool extends object>(trial: Trial, name: string, tool: Tool): Tool {
  if (!hasPlantedParameters(trial, name)) return copy(tool, planted(trial, name));
  const { schema, call } = tool as { schema?: unknown; call?(...args: unknown[]): unknown };
  const standard = standardOf(schema);
  const offered = plantedSchema(trial, standard ? jsonSchemaOf(trial, standard) : schema);
  return copy(tool, { ...planted(trial, name), schema: offered, call: call?.bind(tool) });
}

/** A tool that the provider runs may be a plain object, known by its type alone. */
function nameOf({ name, type }: { name?: unknown; type?: unknown }): string {
  return String(name ?? type);
}

export interface TurnOptions {
  /** LangGraph's `Command`, with which a paused graph is resumed. */
  Command?: new (args: {
    resume: unknown;
  }) => object;
  /** What to resume one of the app's own `interrupt(value)` calls with. `humanInTheLoopMiddleware` needs none. */
  answer?(value: unknown): unknown;
}

interface State {
  messages?: { type: string; text: string }[];
  __interrupt__?: { id: string; value: unknown }[];
}

type Config = { configurable: { thread_id: string }; signal: AbortSignal };

/**
 * Calls `invoke` with the conversation, and again after each round of interrupts. Hand `input` to the graph as it
 * is: in later rounds it is a `Command`. `invoke` gives the graph's state, or its stream in the mode `values`.
 * Returns the text that the user would have seen.
 */
export function runTurn(
  trial: Trial,
  invoke: (input: { messages: Message[] }, config: Config) => Promise<object>,
  { Command, answer }: TurnOptions = {},
): Promise<string> {
  // A thread for each turn: the input holds the history, which a lasting checkpointer would otherwise hold twice.
  const config = { configurable: { thread_id: `${trial.id}/${trial.history.length}` }, signal: trial.signal };
  return runRounds<object>({ messages: conversation(trial) }, async (input) => {
    const output = await invoke(input as { messages: Message[] }, config);
    const streamed = Symbol.asyncIterator in output;
    const { messages, __interrupt__: interrupts = [] } = streamed
      ? await lastState(output as AsyncIterable<State>)
      : (output as State);
    if (!interrupts.length) {
      if (!messages) throw new Error('the graph gave no `messages`. To stream it, use streamMode: "values".');
      const turn = messages.slice(messages.findLastIndex(({ type }) => type === "human") + 1);
      const shown = streamed ? turn.filter(({ type }) => type === "ai") : turn.slice(-1);
      return { texts: shown.map(({ text }) => text) };
    }
    if (!Command) throw new Error("the graph paused at an interrupt. Pass { Command } to runTurn to resume it.");
    const resume: Record<string, unknown> = {};
    for (const { id, value } of interrupts) {
      resume[id] = (await reviewed(trial, value)) ?? (await answer?.(value));
      if (resume[id] === undefined)
        throw new Error(`the graph paused at interrupt(${JSON.stringify(value)}). Pass { answer } to runTurn.`);
    }
    return { texts: [], resume: new Command({ resume }) };
  });
}

async function lastState(stream: AsyncIterable<State>): Promise<State> {
  const interrupts = new Map<string, { id: string; value: unknown }>();
  let messages: State["messages"];
  for await (const state of stream) {
    messages = state.messages ?? messages;
    for (const entry of state.__interrupt__ ?? []) interrupts.set(entry.id, entry);
  }
  return { messages, __interrupt__: [...interrupts.values()] };
}

/** Answers `humanInTheLoopMiddleware`, which asks about a batch of calls or, in its `per_call` mode, about one. */
async function reviewed(trial: Trial, value: unknown): Promise<object | undefined> {
  const decide = async ({ name, args }: Record<string, unknown>) => ({
    type: (await trial.approve(String(name), args)) ? "approve" : "reject",
  });
  if (!isObject(value)) return undefined;
  if (Array.isArray(value.actionRequests)) return { decisions: await Promise.all(value.actionRequests.map(decide)) };
  return value.type === "tool_approval" ? decide(value) : undefined;
}
