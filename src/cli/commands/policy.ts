import type { Command } from "commander";
import type { ExitCode } from "../../core/run.js";
import { summarise } from "../../features/policy/summary.js";
import { exitCodeOf } from "../../gates/decide.js";
import { applyGates } from "../../gates/table.js";
import { testPolicy } from "../../policy/policy.js";
import { loadParsersFor, loadSuite } from "../../suite/load.js";
import { configOption } from "../options.js";
import { print } from "../output.js";

export function define(command: Command): void {
  command.addOption(configOption());
}

export async function run(command: Command): Promise<ExitCode> {
  const { config } = command.opts<{ config?: string }>();
  await loadParsersFor(config);
  const policy = await testPolicy(loadSuite(config));
  const gates = applyGates({ policy });
  for (const gate of gates) print((out) => summarise(out, policy, gate));
  return exitCodeOf(gates);
}
