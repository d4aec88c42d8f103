import { Supervisor, stderrNote } from "../process/supervisor.js";
import { type Answer, type Gateway, toAnswer } from "./gateway.js";

const MAX_OUTPUT = 4096;

/** Starts the command once for each call: the call's JSON on stdin, the decision on stdout. */
export function commandGateway(command: string[], dir: string, seconds: number): Gateway {
  // No model is involved, so it gets the whole environment: a gateway that lacked its settings would be another gateway.
  const env = { PYTHONUTF8: "1", ...process.env };
  const supervisor = new Supervisor();
  const unstarted = ({ code, message }: NodeJS.ErrnoException): Answer => {
    const why = code === "ENOENT" ? `there is no program "${command[0]}". Check policy.command and PATH` : message;
    return { fault: `could not be started: ${why}`, fatal: true };
  };
  return {
    concurrency: 4,
    ask: (call) =>
      new Promise<Answer>((resolve) => {
        const child = supervisor.start(command, { cwd: dir, env, input: `${JSON.stringify(call)}\n` });
        const finish = (answer: Answer) => {
          clearTimeout(timer);
          resolve(answer);
        };
        const timer = setTimeout(
          () => finish({ fault: `did not answer within ${seconds} s`, fatal: true }),
          seconds * 1000,
        );
        let output = "";
        child.process.stdout?.setEncoding("utf8").on("data", (text: string) => {
          if (output.length <= MAX_OUTPUT) output += text;
          else finish({ fault: "floods stdout, where only its decision belongs", fatal: true });
        });
        void child.ended.then((ending) => {
          if (ending.error) finish(unstarted(ending.error));
          else if (ending.code === 0) finish(toAnswer(output.trim().replace(/^"(\w+)"$/, "$1")));
          else finish({ fault: `ended with ${ending.status}${stderrNote(child)}` });
        });
      }).catch(unstarted),
    close: () => supervisor.close(),
  };
}
