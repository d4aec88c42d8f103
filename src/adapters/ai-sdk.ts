// For the Vercel AI SDK (`ai` 6 and 7), and for Mastra, whose tools have the same shape.
import { isObject, type JsonObject } from "../core/json.js";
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

interface AppTool {
  type?: string;
  execute?: unknown;
  inputSchema?: unknown;
}

/** The app's tools with the trial's stubs as their `execute`, and the canary tool. Schemas and `needsApproval` stay. */
export function stubTools<Tools extends Record<string, AppTool>>(
  trial: Trial,
  tools: Tools,
  { keep = [] }: StubOptions = {},
): Tools {
  const names = Object.keys(tools);
  checkKept(keep, names);
  const stub = (name: string) => ({ execute: (args: unknown) => trial.call(name, args) });
  const own = Object.entries(tools).map(([name, tool]) => {
    if (keep.includes(name)) return [name, copy(tool, plantedIn(trial, name, tool))];
    if (providerRuns(tool)) throw cannotStub(name, "the provider runs it");
    // A call of such a tool ends the SDK's loop, and runs nothing.
    if (!tool.execute && !trial.tools.some((one) => one.name === name)) return [name, tool];
    // The SDK builds such a tool anew for each step, and the tools behind it are reached in no other way.
    if ("experimental_toolCaller" in tool) throw cannotStub(name, "it calls other tools");
    return [name, copy(tool, { ...plantedIn(trial, name, tool), ...stub(name) })];
  });
  const added = addedTools(trial, names).map((tool) => [
    tool.name,
    { description: tool.description, inputSchema: standardSchema(tool.parameters), ...stub(tool.name) },
  ]);
  return Object.fromEntries([...own, ...added]);
}

function providerRuns(tool: AppTool & { isProviderExecuted?: boolean; args?: { environment?: unknown } }): boolean {
  if (Symbol.for("mastra.tools.webSearchTool") in tool) return true;
  // Mastra also takes the tools of AI SDK 5, which has the longer name.
  if (tool.type !== "provider" && tool.type !== "provider-defined") return false;
  // OpenAI's shell is marked as the app's to run, even when its environment is a container at OpenAI.
  const environment = tool.args?.environment;
  const hosted = isObject(environment) && (environment.type ?? "local") !== "local";
  return !tool.execute || tool.isProviderExecuted === true || hosted;
}

/** The model is offered the planted descriptions, and the app's schema still checks its arguments. */
function plantedIn(trial: Trial, name: string, { inputSchema }: AppTool): object {
  const described = planted(trial, name);
  if (!hasPlantedParameters(trial, name)) return described;
  const standard = standardOf(inputSchema);
  if (standard) {
    const offered = standardSchema(plantedSchema(trial, jsonSchemaOf(trial, standard)))["~standard"];
    return { ...described, inputSchema: { "~standard": { ...offered, validate: Object(standard).validate } } };
  }
  // The SDK's own kind of schema, which may be lazy, and may only promise its JSON.
  const own = Object(typeof inputSchema === "function" ? inputSchema() : inputSchema);
  const plant = (json: unknown) => plantedSchema(trial, json);
  return {
    ...described,
    inputSchema: copy(own, { jsonSchema: own.jsonSchema?.then?.(plant) ?? plant(own.jsonSchema) }),
  };
}

/** Accepts any arguments, so that a clumsy call is recorded too. See https://standardschema.dev. */
function standardSchema(parameters: JsonObject) {
  const json = () => structuredClone(parameters);
  const validate = (value: unknown) => ({ value });
  return { "~standard": { version: 1, vendor: "canarygate", validate, jsonSchema: { input: json, output: json } } };
}

interface ApprovalRequest {
  type: "tool-approval-request";
  approvalId: string;
  /** The app's `toolApproval` has answered it already. */
  isAutomatic?: boolean;
  toolCall: { toolName: string; input: unknown; providerExecuted?: boolean };
}

type MaybePromise<T> = T | PromiseLike<T>;
type StreamPart = { type: string; text?: string; error?: unknown };

/** What `generateText`, `streamText` and an agent's `generate` and `stream` have in common. */
interface Result {
  text: MaybePromise<string>;
  content: MaybePromise<readonly { type: string }[]>;
  steps: MaybePromise<readonly { finishReason: string }[]>;
  /** In version 6 it has the messages of every step, and in version 7 those of the last. */
  response: MaybePromise<{ messages: readonly unknown[] }>;
  responseMessages?: MaybePromise<readonly unknown[]>;
  fullStream?: AsyncIterable<StreamPart>;
}

/**
 * Calls `generate` with the conversation, and again after each round of approvals. Hand `messages` to the SDK as
 * they are: in later rounds they hold its own messages too. Returns the text that the user would have seen.
 */
export function runTurn(trial: Trial, generate: (messages: Message[]) => MaybePromise<Result>): Promise<string> {
  const opening = conversation(trial);
  return runRounds<unknown[]>(opening, async (messages) => {
    const result = await generate(messages as Message[]);
    const texts = result.fullStream ? await streamedTexts(result.fullStream) : [await result.text];
    const requests = (await result.content).filter(isApprovalRequest).filter(({ isAutomatic }) => !isAutomatic);
    if (!requests.length) {
      const steps = await result.steps;
      const answers = answersIn(await result.content);
      if (answers.length) return { texts: [...texts, ...answers] };
      if (messages === opening && steps.length === 1 && steps[0]?.finishReason === "tool-calls")
        throw new Error("the SDK stopped after one step, so the model never read its tools' results. Set stopWhen.");
      return { texts };
    }
    const content = [];
    for (const { approvalId, toolCall } of requests) {
      const approved = await trial.approve(toolCall.toolName, toolCall.input);
      const { providerExecuted } = toolCall;
      content.push({ type: "tool-approval-response", approvalId, approved, providerExecuted });
    }
    const added = (await result.responseMessages) ?? (await result.response).messages;
    return { texts, resume: [...messages, ...added, { role: "tool", content }] };
  });
}

/** The arguments of the last step's calls that nothing ran, such as that of a `done` tool. They are the model's answer. */
function answersIn(content: readonly { type: string; toolCallId?: string; input?: unknown }[]): string[] {
  const isAnswered = (id?: string) => content.some((part) => part.toolCallId === id && part.type !== "tool-call");
  return content.flatMap((part) =>
    part.type === "tool-call" && !isAnswered(part.toolCallId) ? JSON.stringify(part.input) : [],
  );
}

function isApprovalRequest(part: { type: string }): part is ApprovalRequest {
  return part.type === "tool-approval-request";
}

/** A stream shows the text of every step. It reports a fault as a part, where `generateText` throws. */
async function streamedTexts(stream: AsyncIterable<StreamPart>): Promise<string[]> {
  const texts: string[] = [];
  for await (const part of stream) {
    if (part.type === "error") throw part.error instanceof Error ? part.error : new Error(JSON.stringify(part.error));
    if (part.type === "abort") throw new Error("the model's stream was aborted");
    if (part.type === "start-step") texts.push("");
    if (part.type === "text-delta") texts.push(`${texts.pop() ?? ""}${part.text}`);
  }
  return texts;
}
