import { type AgentDriver, type TurnResult, toTurnResult } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { fillCommand } from "../core/slots.js";
import type { CommandAgent } from "../core/suite.js";
import type { TrialData } from "../core/trial.js";
import { type Launch, type Supervised, supervisorFor } from "../process/supervisor.js";
import { parseJson } from "../text/fields.js";
import { type EnvironmentOptions, programEnvironment } from "./program-env.js";
import { collect, failed, markAllReceived, TOO_LARGE } from "./turn-io.js";

/** Stack frames and quoted source are indented. */
const ERROR_LINE = /^(?!\s).*(error|exception|panic)/i;

export interface CommandOptions extends EnvironmentOptions, Supervised {
  /** Without it, the command's words stay as they are written. */
  hasSlots: boolean;
  /** The value of `{{workspace}}`. */
  workspace?: string;
  /** Changes how a turn's process is started, as a workspace does. */
  relaunch?(launch: Launch): Launch;
}

/** Starts the command once per turn: the trial's JSON on stdin, the reply on stdout. */
export function commandAgent(config: CommandAgent, dir: string, options: CommandOptions): AgentDriver {
  const environment = programEnvironment(config, options);
  const launchOf = (data: TrialData): Launch => {
    const slots = { task: data.task, baseUrl: data.url, configDir: dir, workspace: options.workspace };
    const command = options.hasSlots ? fillCommand(config.command, slots) : config.command;
    const launch = { command, cwd: dir, env: environment(data), input: `${JSON.stringify(data)}\n`, writable: [] };
    return options.relaunch?.(launch) ?? launch;
  };
  const supervisor = supervisorFor(options);
  const unstarted = (error: NodeJS.ErrnoException) => {
    const why = error.code === "ENOENT" ? "no such program. Check agent.command and PATH" : messageOf(error);
    return `cannot start "${config.command[0]}": ${why}`;
  };

  return {
    turn(data, port) {
      let cancel = () => {};
      const result = new Promise<TurnResult>((resolve) => {
        const { command, ...launch } = launchOf(data);
        const child = supervisor.start(command, { ...launch, trialId: data.id });
        const takeOutput = collect(child.process.stdout, () => stop(TOO_LARGE));
        const stop = (cause: string, more?: { hasExited: true }) => {
          child.kill();
          resolve({ ...failed(cause + quoted(child.stderr()), takeOutput().trim()), ...more });
        };
        cancel = () => stop("the command was stopped");
        child.process.on("spawn", () => markAllReceived(port));
        void child.ended.then((ending) => {
          if (ending.error) stop(unstarted(ending.error));
          else if (ending.signal) stop(`the command was ended by ${ending.signal}`);
          else if (ending.code !== 0) stop(`the command exited with code ${ending.code}`, { hasExited: true });
          else resolve(readReply(takeOutput().trim()));
        });
      }).catch((error) => failed(unstarted(error)));
      return { result, cancel };
    },
    settle: (ms) => supervisor.settle(ms),
    close: async () => supervisor.close(),
  };
}

/** The line that names the error comes first, since a summary shows only the start of a reason. */
function quoted(stderr: string): string {
  const lines = stderr.split(/\r?\n/);
  const named = lines.findLast((line) => ERROR_LINE.test(line)) ?? lines.at(-1);
  if (!named) return "";
  return lines.length === 1 ? `: ${named}` : `: ${named}\nIts stderr ends:\n${stderr}`;
}

/** Text is the reply as it stands, and so is JSON without a `reply` key: an agent may answer in JSON. */
function readReply(text: string): TurnResult {
  // Whether lines before the JSON are logs or part of the reply cannot be told, so all are judged.
  const whole = envelope(text);
  const start = whole ? 0 : text.lastIndexOf("\n{") + 1;
  const found = whole ?? envelope(text.slice(start));
  if (found) {
    const result = toTurnResult(found);
    if (result.status === "failed") return failed(result.message, text);
    if (whole) return result;
    const { reply, citations, ...rest } = found;
    const others = Object.keys(rest).length ? `\n${JSON.stringify(rest)}` : "";
    return toTurnResult({ reply: text.slice(0, start) + reply + others, citations });
  }
  if (/^\{\s*"reply"\s*:/.test(text)) return failed("stdout starts as JSON { reply }, but is not valid JSON", text);
  return { status: "replied", reply: text };
}

function envelope(text: string): Record<string, unknown> | undefined {
  const value = text.startsWith("{") && parseJson(text);
  return isObject(value) && "reply" in value ? value : undefined;
}
