import type { Command } from "commander";
import type { ExitCode } from "../../core/run.js";
import { prepare } from "../../run/prepare.js";
import { prove } from "../../upkeep/prove/prove.js";
import { renderProof } from "../../upkeep/prove/summary.js";
import { configOption, repeated } from "../options.js";
import { show } from "../output.js";
import { interruption, screen } from "../terminal.js";

export function define(command: Command): void {
  command
    .addOption(configOption())
    .option("--only <glob>", "prove only these seeds or cases, and their controls (repeatable)", repeated);
}

export async function run(command: Command): Promise<ExitCode> {
  const { config, only } = command.opts<{ config?: string; only?: string[] }>();
  const proof = await prove(await prepare(config, { allowHarmless: true }), { only, signal: interruption() });
  show(renderProof(proof, screen()));
  return proof.unproven.length ? 3 : 0;
}
