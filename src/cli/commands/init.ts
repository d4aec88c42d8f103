import type { Command } from "commander";
import type { ExitCode } from "../../core/run.js";
import { scaffold } from "../../features/init/scaffold.js";
import { summarise } from "../../features/init/summary.js";
import { print } from "../output.js";

export function define(command: Command): void {
  command
    .argument("[dir]", "the folder to write to (default: this one)")
    .option("--agent <file>", "wire the agent in this file, in place of the sample agent");
}

export async function run(command: Command): Promise<ExitCode> {
  const { agent } = command.opts<{ agent?: string }>();
  const [dir = "."] = command.args;
  const scaffolded = scaffold(dir, agent);
  print((out) => summarise(out, scaffolded, dir));
  return 0;
}
