import { fileURLToPath } from "node:url";
import { Supervisor, stderrNote } from "../process/supervisor.js";
import type { Answer, Gateway } from "./gateway.js";

const HOST = fileURLToPath(new URL("./policy-host.js", import.meta.url));
/** Compiling an app's TypeScript for the first time can take far longer than a decision may. */
const LOAD_SECONDS = 60;

/** Loads the module once, in a child process, and asks it one call at a time. */
export function moduleGateway(file: string, seconds: number): Gateway {
  const supervisor = new Supervisor();
  const child = supervisor.start([process.execPath, HOST, file], { stdio: ["ignore", "ignore", "pipe", "ipc"] });
  let fatalAnswer: Answer | undefined;
  let waiting: ((message: Answer | "loaded") => void) | undefined;
  const receive = (message: Answer | "loaded") => {
    if (message !== "loaded" && "fatal" in message) fatalAnswer ??= message;
    waiting?.(fatalAnswer ?? message);
  };
  child.process.on("message", receive);
  void child.ended.then((ending) => {
    if (ending.error) receive({ fault: `could not be reached: ${ending.error.message}`, fatal: true });
    else receive({ fault: `ended its process with ${ending.status}${stderrNote(child)}`, fatal: true });
  });

  const next = (limit: number, what: string) =>
    new Promise<Answer | "loaded">((resolve) => {
      const timer = setTimeout(
        () => receive({ fault: `did not ${what} within ${limit} s`, fatal: true }),
        limit * 1000,
      );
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
      if (fatalAnswer) return fatalAnswer;
      const answer = next(seconds, "answer");
      child.process.send(call);
      return (await answer) as Answer;
    },
    close: () => supervisor.close(),
  };
}
