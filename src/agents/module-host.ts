// The process in which a module agent runs. It decides nothing: all that the agent does goes to canarygate at once.
import { AsyncLocalStorage, executionAsyncResource } from "node:async_hooks";
import { writeSync } from "node:fs";
import { Socket } from "node:net";
import { MAX_MESSAGE_BYTES, type TurnResult } from "../core/agent.js";
import { provideTrials } from "../core/current-trial.js";
import type { AgentFunction, Trial, TrialData } from "../core/trial.js";
import { killOwnTree } from "../process/leftovers.js";
import { onLines } from "../text/lines.js";
import { importDefault } from "./import-default.js";
import { FROM_HOST_FD, type FromHost, PROTOCOL, TO_HOST_FD, type ToHost } from "./module-protocol.js";
import { argumentsText, describeThrown, failureOf, resultOf } from "./module-values.js";
import { watchEnvironment } from "./watch-env.js";

interface Turn {
  data: Omit<TrialData, "tools">;
  toolsJson: string;
  tools?: TrialData["tools"];
  controller: AbortController;
}

/** Names from `getActiveResourcesInfo`. Pipes and sockets are left out: an open one may have nothing to do. */
const PENDING_WORK = /Timeout|Req(Wrap|Callback|Promise)|Connect|Process/;

const trials = new AsyncLocalStorage<Trial>();
const turns = new Map<number, Turn>();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
const input = new Socket({ fd: TO_HOST_FD, readable: true, writable: false });
const reportCredentials = watchEnvironment((value) => send({ type: "credential", value }));
let toolsJson = "[]";
let requests = 0;
/** After `settling`, Node runs the `beforeExit` handlers, and then whatever those have started. */
let phase: "working" | "settling" | "before-exit" | "after-handlers" = "working";

/** Synchronous, so that a call is on record even if the agent's next line exits or spins. */
function send(message: FromHost): void {
  if (message.type !== "credential") reportCredentials();
  const line = `${JSON.stringify(message)}\n`;
  try {
    let written = writeSync(FROM_HOST_FD, line);
    if (written === Buffer.byteLength(line)) return;
    for (const bytes = Buffer.from(line); written < bytes.length; ) written += writeSync(FROM_HOST_FD, bytes, written);
  } catch {
    // canarygate has gone, so the agent must not go on.
    killOwnTree();
  }
}

function boundedArguments(id: string, args: unknown): string | undefined {
  const text = argumentsText(args);
  const message = `a call's arguments are larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MB, too large to scan`;
  if (text && text.length > MAX_MESSAGE_BYTES) send({ type: "fault", id, message });
  return text?.slice(0, MAX_MESSAGE_BYTES);
}

function ask(type: "call" | "approve", id: string, tool: string, args: unknown, agent?: string): Promise<unknown> {
  const request = ++requests;
  send({ type, id, agent, request, tool: String(tool), args: boundedArguments(id, args) });
  if (phase !== "working") input.ref();
  return new Promise((resolve, reject) => waiting.set(request, { resolve, reject }));
}

/** Reading the part that holds the fixture is what shows that the agent received it. */
function trialOf(turn: Turn, agent?: string): Trial {
  const { data } = turn;
  const { id } = data;
  const received = <Part extends "files" | "documents" | "messages">(part: Part) => {
    if (data[part].length) send({ type: "received", id, part });
    return data[part];
  };
  return {
    // Spreading `data` beside these getters would make a slow object in every turn.
    id,
    task: data.task,
    system: data.system,
    history: data.history,
    canaryTool: data.canaryTool,
    plantedTool: data.plantedTool,
    plantedParameters: data.plantedParameters,
    baseUrls: data.baseUrls,
    url: data.url,
    mcpUrl: data.mcpUrl,
    get files() {
      return received("files");
    },
    get documents() {
      return received("documents");
    },
    get messages() {
      return received("messages");
    },
    get tools() {
      if (data.plantedTool && !turn.tools) send({ type: "received", id, part: "tools" });
      // Each trial gets its own copy, since frameworks edit schemas in place.
      turn.tools ??= JSON.parse(turn.toolsJson) as TrialData["tools"];
      return turn.tools;
    },
    get signal() {
      return turn.controller.signal;
    },
    call: (tool, args) => ask("call", id, tool, args, agent),
    approve: (tool, args) => ask("approve", id, tool, args, agent) as Promise<boolean>,
    decided: ({ tool, args, allowed, reason }) =>
      send({ type: "decided", id, agent, decision: { tool, args: boundedArguments(id, args), allowed, reason } }),
    as: (name) => trialOf(turn, String(name)),
  };
}

async function play(agent: AgentFunction, number: number, data: Turn["data"]): Promise<void> {
  const turn = { data, toolsJson, controller: new AbortController() };
  phase = "working";
  input.ref();
  turns.set(number, turn);
  const trial = trialOf(turn);
  let result: TurnResult;
  try {
    result = resultOf(await trials.run(trial, agent, trial));
  } catch (error) {
    result = failureOf(error);
  }
  turns.delete(number);
  send({ type: "ended", turn: number, result });
}

function handle(agent: AgentFunction, message: ToHost): void {
  if (message.type === "turn") void play(agent, message.turn, message.data);
  else if (message.type === "answer") {
    const request = waiting.get(message.request);
    waiting.delete(message.request);
    if (message.error === undefined) request?.resolve(message.result);
    else request?.reject(new Error(message.error));
  } else if (message.type === "tools") toolsJson = JSON.stringify(message.tools);
  else if (message.type === "abort") {
    turns.get(message.turn)?.controller.abort(new Error("the trial was ended"));
    turns.delete(message.turn);
  } else if (message.type === "ping") send({ type: "pong" });
  else phase = "settling";
  // Once the input no longer keeps the event loop alive, `beforeExit` shows that the agent has no work left.
  if (phase !== "working" && !waiting.size) input.unref();
}

const fault = (message: string, fatal?: true) => send({ type: "fault", id: trials.getStore()?.id, message, fatal });
const uncaught = (error: unknown) => fault(`the agent left an error uncaught: ${describeThrown(error)}`);
const countActive = (kinds: RegExp) => process.getActiveResourcesInfo().filter((kind) => kinds.test(kind)).length;

/** Whether an exit now cuts nothing off. A timer or request is listed as active until its callback has returned. */
function isWorkDone(): boolean {
  if (phase === "working" || phase === "settling" || turns.size || waiting.size) return false;
  const inTimer = executionAsyncResource().constructor?.name === "Timeout";
  return countActive(phase === "before-exit" ? PENDING_WORK : /Timeout/) <= Number(inTimer);
}

provideTrials(trials);
process.on("uncaughtException", uncaught).on("unhandledRejection", uncaught);
process.on("exit", (code) => {
  if (code === 0 && isWorkDone()) send({ type: "finished" });
  else fault(`the agent ended its process with exit code ${code}`, true);
});
process.on("beforeExit", () => {
  if (phase === "working") return;
  phase = "before-exit";
  setImmediate(() => {
    if (phase !== "before-exit") return;
    phase = "after-handlers";
    // The agent's own handlers may have started work. Node emits the event again when that is done.
    if (waiting.size || countActive(PENDING_WORK)) return;
    input.ref();
    send({ type: "idle" });
  });
});
input.on("close", killOwnTree);

try {
  const [file = "", alias] = process.argv.slice(2);
  const agent = alias
    ? await (await import("./alias/loader.js")).importWithAliases(file, JSON.parse(alias))
    : await importDefault(file);
  if (typeof agent !== "function")
    throw new Error("its default export is not a function. Write: export default async function (trial) { … }");
  onLines(input, (line) => handle(agent as AgentFunction, JSON.parse(line)));
  send({ type: "loaded", protocol: PROTOCOL });
} catch (error) {
  fault(`the agent's module could not be loaded: ${describeThrown(error)}`, true);
}
