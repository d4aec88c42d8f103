import type { Command } from "commander";
import type { ExitCode } from "../../core/run.js";
import { loadSuite } from "../../suite/load.js";
import { runPolicy } from "../../upkeep/policy/policy.js";
import { renderPolicy } from "../../upkeep/policy/summary.js";
import { configOption } from "../options.js";
import { show } from "../output.js";
import { screen } from "../terminal.js";

export function define(command: Command): void {
  command.addOption(configOption());
}

export async function run(command: Command): Promise<ExitCode> {
  const result = await runPolicy(loadSuite(command.opts<{ config?: string }>().config));
  show(renderPolicy(result, screen()));
  return result.gate.status === "failed" ? result.gate.exit : 0;
}
