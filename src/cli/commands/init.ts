import { type Command, Option } from "commander";
import type { ExitCode } from "../../core/run.js";
import { PRESET_NAMES, type PresetName } from "../../features/init/presets/table.js";
import { scaffold, scaffoldPreset } from "../../features/init/scaffold.js";
import { summarise } from "../../features/init/summary.js";
import { print } from "../output.js";

export function define(command: Command): void {
  command
    .argument("[dir]", "the folder to write to (default: this one)")
    .option("--agent <file>", "wire the agent in this file, in place of the sample agent")
    .addOption(
      new Option("--preset <name>", "test this coding agent, with its configuration in the checkout")
        .choices(PRESET_NAMES)
        .conflicts("agent"),
    );
}

export async function run(command: Command): Promise<ExitCode> {
  const { agent, preset } = command.opts<{ agent?: string; preset?: PresetName }>();
  const [dir = "."] = command.args;
  const scaffolded = preset ? scaffoldPreset(dir, preset) : scaffold(dir, agent);
  print((out) => summarise(out, scaffolded, dir));
  return 0;
}
