import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { ProcessGroups } from "../../agents/process-groups.js";
import { type Answer, type Gateway, stderrOf } from "./gateway.js";

const HOST = fileURLToPath(new URL("./policy-host.js", import.meta.url));
/** Compiling an app's TypeScript for the first time can take far longer than a decision may. */
const LOAD_SECONDS = 60;

/** Loads the module once, in a child process, and asks it one call at a time. */
export function moduleGateway(file: string, seconds: number): Gateway {
  const groups = new ProcessGroups();
  const child = spawn(process.execPath, [HOST, file], {
    detached: process.platform !== "win32",
    windowsHide: true,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  groups.add(child);
  const stderr = stderrOf(child.stderr);
  let dead: Answer | undefined;
  let waiting: ((message: Answer | "loaded") => void) | undefined;
  const hear = (message: Answer | "loaded") => {
    if (message !== "loaded" && "fatal" in message) dead ??= message;
    waiting?.(dead ?? message);
  };
  child.on("message", hear);
  child.on("error", (error) => hear({ fault: `could not be reached: ${error.message}`, fatal: true }));
  child.on("close", (code, signal) =>
    hear({ fault: `ended its process with ${signal ?? `exit code ${code}`}${stderr()}`, fatal: true }),
  );

  const next = (limit: number, what: string) =>
    new Promise<Answer | "loaded">((resolve) => {
      const timer = setTimeout(() => hear({ fault: `did not ${what} within ${limit} s`, fatal: true }), limit * 1000);
      waiting = (message) => {
        clearTimeout(timer);
        resolve(message);
      };
    });
  const loaded = next(Math.max(seconds, LOAD_SECONDS), "load");

  return {
    concurrency: 1,
    async ask(call) {
      await loaded;
      if (dead) return dead;
      const answer = next(seconds, "answer");
      child.send(call);
      return (await answer) as Answer;
    },
    close: () => groups.close(),
  };
}
