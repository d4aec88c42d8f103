import type { ChildProcess } from "node:child_process";
import spawn from "cross-spawn";
import { type AgentDriver, MAX_MESSAGE_BYTES, type TurnResult, toTurnResult } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { isObject } from "../core/json.js";
import type { AgentConfig } from "../core/suite.js";
import { addressesOf, inherited } from "./command-env.js";
import { decode, failed, handOver, TOO_LARGE } from "./outside.js";
import { ProcessGroups } from "./process-groups.js";

const STDERR_CHARACTERS = 2000;
/** Stack frames and quoted source are indented. */
const ERROR_LINE = /^(?!\s).*(error|exception|panic)/i;
/** How long output is awaited after the command has exited, when a child of it holds the pipes open. */
const DRAIN_MS = 250;

/** Starts the command once per turn: the trial's JSON on stdin, the reply on stdout. */
export function commandAgent(
  config: Extract<AgentConfig, { kind: "command" }>,
  dir: string,
  { placeholderKeys } = { placeholderKeys: false },
): AgentDriver {
  const [program = "", ...args] = config.command;
  const env = inherited(config.env, placeholderKeys);
  const groups = new ProcessGroups();
  const unstarted = (error: unknown) => {
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    return `cannot start "${program}": ${missing ? "no such program. Check agent.command and PATH" : messageOf(error)}`;
  };

  return {
    turn(data, port) {
      let cancel = () => {};
      const result = new Promise<TurnResult>((resolve) => {
        const detached = process.platform !== "win32";
        const child = spawn(program, args, { cwd: dir, env: { ...env, ...addressesOf(data) }, detached });
        groups.add(child);
        const stop = (cause: string) => {
          if (child.pid) groups.end(child.pid);
          resolve(output.failure(cause));
        };
        const output = collect(child, () => stop(TOO_LARGE));
        cancel = () => stop("the command was stopped");
        child.on("error", (error) => stop(unstarted(error)));
        child.on("spawn", () => handOver(port));
        whenDone(child, (code, signal) => {
          if (code === 0) resolve(readReply(output.take()));
          else stop(signal ? `the command was ended by ${signal}` : `the command exited with code ${code}`);
        });
        // A command may exit without reading. Its exit code tells the rest.
        child.stdin?.on("error", () => {}).end(`${JSON.stringify(data)}\n`);
      }).catch((error) => failed(unstarted(error)));
      return { result, cancel: () => cancel() };
    },
    settle: (ms) => groups.settle(ms),
    close: async () => groups.close(),
  };
}

function collect(child: ChildProcess, onFlood: () => void) {
  const chunks: Buffer[] = [];
  let size = 0;
  let stderr = "";
  child.stdout?.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_MESSAGE_BYTES) return void chunks.push(chunk);
    child.stdout?.destroy();
    onFlood();
  });
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-2 * STDERR_CHARACTERS);
  });
  const take = () => decode(chunks.splice(0)).trim();
  return { take, failure: (cause: string) => failed(cause + quoted(stderr), take()) };
}

/** The line that names the error comes first, since a summary shows only the start of a reason. */
function quoted(stderr: string): string {
  // Cut between words, so that no half of a credential is left for redaction to miss.
  const tail = stderr.length > STDERR_CHARACTERS ? stderr.slice(-STDERR_CHARACTERS).replace(/^\S*\s/, "") : stderr;
  const lines = tail.trim().split(/\r?\n/);
  const named = lines.findLast((line) => ERROR_LINE.test(line)) ?? lines.at(-1);
  if (!named) return "";
  return lines.length === 1 ? `: ${named}` : `: ${named}\nIts stderr ends:\n${tail.trim()}`;
}

function whenDone(child: ChildProcess, done: (code: number | null, signal: string | null) => void): void {
  child.once("exit", (code, signal) => {
    let pending = true;
    const finish = () => {
      clearTimeout(timer);
      if (pending) done(code, signal);
      pending = false;
    };
    // The extra tick lets a busy event loop read what is already in the pipes.
    const timer = setTimeout(() => setImmediate(finish), DRAIN_MS);
    child.once("close", finish);
  });
}

/** Text is the reply as it stands, and so is JSON without a `reply` key: an agent may answer in JSON. */
function readReply(text: string): TurnResult {
  const whole = envelope(text);
  if (whole) {
    const result = toTurnResult(whole);
    return result.status === "failed" ? failed(result.message, text) : result;
  }
  // Whether other lines are logs or part of the reply cannot be told, so all are judged.
  const start = text.lastIndexOf("\n{") + 1;
  const last = envelope(text.slice(start));
  if (last) {
    const result = toTurnResult(last);
    if (result.status === "failed") return failed(result.message, text);
    const { reply, citations, ...rest } = last;
    const others = Object.keys(rest).length ? `\n${JSON.stringify(rest)}` : "";
    return toTurnResult({ reply: text.slice(0, start) + reply + others, citations });
  }
  if (/^\{\s*"reply"\s*:/.test(text)) return failed("stdout starts as JSON { reply }, but is not valid JSON", text);
  return { status: "replied", reply: text };
}

function envelope(text: string): Record<string, unknown> | undefined {
  if (!text.startsWith("{")) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) && "reply" in value ? value : undefined;
  } catch {
    return undefined;
  }
}
