import { type AgentDriver, type TurnResult, toTurnResult } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { isObject } from "../core/json.js";
import type { AgentConfig } from "../core/suite.js";
import { baseUrlVariables, withoutKeys } from "../model/variables.js";
import { Supervisor } from "../process/supervisor.js";
import { parseJson } from "../text/fields.js";
import { collect, failed, markAllReceived, TOO_LARGE } from "./turn-io.js";

/** What a program needs to start and to find its libraries, on POSIX and on Windows. None is a credential. */
const BASICS = new Set(
  `PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE TMPDIR TEMP TMP CI
  VIRTUAL_ENV CONDA_PREFIX PYTHONPATH JAVA_HOME LD_LIBRARY_PATH SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
  SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
  PROGRAMFILES PROGRAMDATA`.split(/\s+/),
);

/** Stack frames and quoted source are indented. */
const ERROR_LINE = /^(?!\s).*(error|exception|panic)/i;

/** Starts the command once per turn: the trial's JSON on stdin, the reply on stdout. `inFiles` are the variables that it may load. */
export function commandAgent(
  config: Extract<AgentConfig, { kind: "command" }>,
  dir: string,
  { placeholderKeys, inFiles }: { placeholderKeys: boolean; inFiles?: NodeJS.ProcessEnv },
): AgentDriver {
  const given = inherited(config.env);
  const mentioned = { ...inFiles, ...Object.fromEntries(config.env.map((name) => [name, "listed"])) };
  const env = { ...(placeholderKeys ? withoutKeys(given, mentioned, config.env) : given), ...config.variables };
  const supervisor = new Supervisor();
  const unstarted = (error: NodeJS.ErrnoException) => {
    const why = error.code === "ENOENT" ? "no such program. Check agent.command and PATH" : messageOf(error);
    return `cannot start "${config.command[0]}": ${why}`;
  };

  return {
    turn(data, port) {
      const { mcpUrl, baseUrls } = data;
      const addresses = {
        ...(mcpUrl && { CANARYGATE_MCP_URL: mcpUrl }),
        ...(baseUrls && baseUrlVariables(baseUrls, mentioned)),
      };
      let cancel = () => {};
      const result = new Promise<TurnResult>((resolve) => {
        const input = `${JSON.stringify(data)}\n`;
        const child = supervisor.start(config.command, { cwd: dir, env: { ...env, ...addresses }, input });
        const takeOutput = collect(child.process.stdout, () => stop(TOO_LARGE));
        const stop = (cause: string) => {
          child.kill();
          resolve(failed(cause + quoted(child.stderr()), takeOutput().trim()));
        };
        cancel = () => stop("the command was stopped");
        child.process.on("spawn", () => markAllReceived(port));
        void child.ended.then((ending) => {
          if (ending.error) stop(unstarted(ending.error));
          else if (ending.signal) stop(`the command was ended by ${ending.signal}`);
          else if (ending.code !== 0) stop(`the command exited with code ${ending.code}`);
          else resolve(readReply(takeOutput().trim()));
        });
      }).catch((error) => failed(unstarted(error)));
      return { result, cancel };
    },
    settle: (ms) => supervisor.settle(ms),
    close: async () => supervisor.close(),
  };
}

/** The part of this process's environment that a command gets: the basics, and the names that the suite lists. */
function inherited(listed: string[]): NodeJS.ProcessEnv {
  const wanted = (name: string) => listed.includes(name) || BASICS.has(name.toUpperCase()) || name.startsWith("LC_");
  return {
    // Without it, Python on Windows reads the trial in the locale's charset.
    PYTHONUTF8: "1",
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => wanted(name))),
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
