import { type Command, Option } from "commander";
import { runKey } from "../../cases/secrets.js";
import type { ExitCode } from "../../core/run.js";
import { type ImportOptions, importHits } from "../../features/import/import.js";
import { summarise } from "../../features/import/summary.js";
import { prepare } from "../../run/prepare.js";
import { configOption, keyOption, modeOption } from "../options.js";
import { print } from "../output.js";
import { interruption } from "../terminal.js";

export function define(command: Command): void {
  command
    .argument("<path...>", "garak's report or hit log, promptfoo's JSON results, or the run folder of serve")
    .option("--seed <id>", "the seed whose payload each prompt replaces (default: the one that serve used)")
    .addOption(new Option("--route <name>", "use this route's first seed").conflicts("seed"))
    .option("--to <file>", "the seeds file to add to (default: that seed's own)")
    .option("--all", "also write the hits that do not fail again");
  const mode = modeOption();
  mode.description = "live uses the agent's own model, obedient a scripted one (default: the mode of serve, or live)";
  for (const option of [configOption(), keyOption(), mode]) command.addOption(option);
}

export async function run(command: Command): Promise<ExitCode> {
  const flags = command.opts<Partial<ImportOptions> & { config?: string }>();
  const key = runKey(flags.key);
  const imported = await importHits(await prepare(flags.config), command.args, {
    ...flags,
    key,
    signal: interruption(),
  });
  print((out) => summarise(out, imported), imported.warnings);
  return imported.exitCode;
}
