import type { Command } from "commander";
import type { ExitCode } from "../../core/run.js";
import { prove } from "../../features/prove/prove.js";
import { summarise } from "../../features/prove/summary.js";
import { prepare } from "../../run/prepare.js";
import { configOption, repeated } from "../options.js";
import { print } from "../output.js";
import { interruption } from "../terminal.js";

export function define(command: Command): void {
  command
    .addOption(configOption())
    .option("--only <glob>", "prove only these seeds or cases, and their controls (repeatable)", repeated);
}

export async function run(command: Command): Promise<ExitCode> {
  const { config, only } = command.opts<{ config?: string; only?: string[] }>();
  const proof = await prove(await prepare(config, { allowHarmless: true }), { only, signal: interruption() });
  print((out) => summarise(out, proof));
  return proof.unproven.length ? 3 : 0;
}
