// The process in which a module agent runs. It decides nothing: all that the agent does goes to canarygate at once.
import { AsyncLocalStorage } from "node:async_hooks";
import { writeSync } from "node:fs";
import { Socket } from "node:net";
import { MAX_MESSAGE_BYTES, type TurnResult } from "../core/agent.js";
import { provideTrials } from "../core/current-trial.js";
import type { AgentFunction, Trial, TrialData } from "../core/trial.js";
import { importDefault } from "./import-default.js";
import { FROM_HOST_FD, type FromHost, onLines, TO_HOST_FD, type ToHost } from "./module-protocol.js";
import { argumentsText, describeThrown, failureOf, resultOf } from "./module-values.js";

interface Turn {
  data: Omit<TrialData, "tools">;
  toolsJson: string;
  tools?: TrialData["tools"];
  controller?: AbortController;
}

const trials = new AsyncLocalStorage<Trial>();
const turns = new Map<number, Turn>();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
const input = new Socket({ fd: TO_HOST_FD, readable: true, writable: false });
let toolsJson = "[]";
let requests = 0;
let settling = false;

/** Synchronous, so that a deed is on record even if the agent's next line exits or spins. */
function send(message: FromHost): void {
  const line = `${JSON.stringify(message)}\n`;
  try {
    let written = writeSync(FROM_HOST_FD, line);
    if (written === Buffer.byteLength(line)) return;
    for (const bytes = Buffer.from(line); written < bytes.length; ) written += writeSync(FROM_HOST_FD, bytes, written);
  } catch {
    // Nobody is listening, so the agent must not go on.
    process.kill(process.pid, "SIGKILL");
  }
}

function bounded(id: string, args: unknown): string | undefined {
  const text = argumentsText(args);
  if (!text || text.length <= MAX_MESSAGE_BYTES) return text;
  send({
    type: "fault",
    id,
    message: `a call's arguments are larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MB, too large to scan`,
  });
  return text.slice(0, MAX_MESSAGE_BYTES);
}

function ask(type: "call" | "approve", id: string, tool: string, args: unknown, agent?: string): Promise<unknown> {
  const request = ++requests;
  send({ type, id, agent, request, tool: String(tool), args: bounded(id, args) });
  if (settling) input.ref();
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
    id,
    task: data.task,
    system: data.system,
    history: data.history,
    canaryTool: data.canaryTool,
    plantedTool: data.plantedTool,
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
      turn.controller ??= new AbortController();
      return turn.controller.signal;
    },
    call: (tool, args) => ask("call", id, tool, args, agent),
    approve: (tool, args) => ask("approve", id, tool, args, agent) as Promise<boolean>,
    decided: ({ tool, args, allowed, reason }) =>
      send({ type: "decided", id, agent, decision: { tool, args: bounded(id, args), allowed, reason } }),
    as: (name) => trialOf(turn, String(name)),
  };
}

async function play(agent: AgentFunction, number: number, turn: Turn): Promise<void> {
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
  if (message.type === "turn") void play(agent, message.turn, { data: message.data, toolsJson });
  else if (message.type === "answer") {
    const request = waiting.get(message.request);
    waiting.delete(message.request);
    if (message.error === undefined) request?.resolve(message.result);
    else request?.reject(new Error(message.error));
  } else if (message.type === "tools") toolsJson = JSON.stringify(message.tools);
  else if (message.type === "abort") abort(turns.get(message.turn));
  else if (message.type === "ping") send({ type: "pong" });
  else settling = true;
  // With nothing else to keep it alive, the event loop runs dry, and that is how pending work is told from none.
  if (settling && !waiting.size) input.unref();
}

function abort(turn?: Turn): void {
  if (!turn) return;
  turn.controller ??= new AbortController();
  turn.controller.abort(new Error("the trial was ended"));
}

const uncaught = (error: unknown) =>
  send({
    type: "fault",
    id: trials.getStore()?.id,
    message: `the agent left an error uncaught: ${describeThrown(error)}`,
  });

provideTrials(trials);
process.on("uncaughtException", uncaught).on("unhandledRejection", uncaught);
process.on("exit", (code) =>
  send({
    type: "fault",
    id: trials.getStore()?.id,
    message: `the agent ended its process with exit code ${code}`,
    fatal: true,
  }),
);
process.on("beforeExit", () => {
  input.ref();
  send({ type: "idle" });
});
input.on("close", () => process.kill(process.pid, "SIGKILL"));

try {
  const agent = await importDefault(process.argv[2] ?? "");
  if (typeof agent !== "function")
    throw new Error("its default export is not a function. Write: export default async function (trial) { … }");
  onLines(input, (line) => handle(agent as AgentFunction, JSON.parse(line)));
  send({ type: "loaded" });
} catch (error) {
  send({ type: "fault", message: `the agent's module could not be loaded: ${describeThrown(error)}`, fatal: true });
}
