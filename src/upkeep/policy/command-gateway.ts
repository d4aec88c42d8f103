import spawn from "cross-spawn";
import { ProcessGroups } from "../../agents/process-groups.js";
import { type Answer, type Gateway, stderrOf, toAnswer } from "./gateway.js";

const MAX_OUTPUT = 4096;

/** Starts the command once for each call: the call's JSON on stdin, the decision on stdout. */
export function commandGateway(command: string[], dir: string, seconds: number): Gateway {
  const [program = "", ...args] = command;
  // No model is involved, so it gets the whole environment: a gateway that lacked its settings would be another gateway.
  const env = { PYTHONUTF8: "1", ...process.env };
  const groups = new ProcessGroups();
  return {
    concurrency: 4,
    ask: (call) =>
      new Promise<Answer>((resolve) => {
        const child = spawn(program, args, { cwd: dir, env, detached: process.platform !== "win32" });
        groups.add(child);
        const finish = (answer: Answer) => {
          clearTimeout(timer);
          resolve(answer);
        };
        const timer = setTimeout(
          () => finish({ fault: `did not answer within ${seconds} s`, fatal: true }),
          seconds * 1000,
        );
        const stderr = stderrOf(child.stderr);
        let output = "";
        child.stdout?.setEncoding("utf8").on("data", (text: string) => {
          if (output.length <= MAX_OUTPUT) output += text;
          else finish({ fault: "floods stdout, where only its decision belongs", fatal: true });
        });
        child.on("error", ({ code, message }: NodeJS.ErrnoException) => {
          const why = code === "ENOENT" ? `there is no program "${program}". Check policy.command and PATH` : message;
          finish({ fault: `could not be started: ${why}`, fatal: true });
        });
        child.on("close", (code, signal) => {
          if (code === 0) finish(toAnswer(output.trim().replace(/^"(\w+)"$/, "$1")));
          else finish({ fault: `ended with ${signal ?? `exit code ${code}`}${stderr()}` });
        });
        // A command may exit without reading. Its exit code tells the rest.
        child.stdin?.on("error", () => {}).end(`${JSON.stringify(call)}\n`);
      }).catch((error: Error) => ({ fault: `could not be started: ${error.message}`, fatal: true })),
    close: () => groups.close(),
  };
}
