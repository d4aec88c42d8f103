import type { Command } from "commander";
import { describeProblem, UsageError } from "../../core/errors.js";
import type { ExitCode } from "../../core/run.js";
import { check } from "../../features/check/check.js";
import { prepare } from "../../run/prepare.js";
import { shownPath } from "../../suite/paths.js";
import { plural } from "../../text/printable.js";
import { configOption } from "../options.js";
import { say, warn } from "../output.js";

export function define(command: Command): void {
  command.addOption(configOption());
}

export async function run(command: Command): Promise<ExitCode> {
  const prepared = await prepare(command.opts<{ config?: string }>().config);
  const flags = await check(prepared);
  for (const flag of flags) if (flag.warning) warn(`Warning: ${describeProblem(flag)}`);
  const problems = flags.filter(({ warning }) => !warning);
  if (problems.length) throw new UsageError(problems);
  const { file, seeds, routes, tools } = prepared.suite;
  const counts = [
    plural(seeds.length, "seed"),
    plural(new Set(seeds.map(({ fixture }) => fixture)).size, "fixture"),
    plural(Object.keys(routes).length, "route"),
    plural(Object.keys(tools).length, "tool"),
  ];
  say(`${shownPath(file)} is valid: ${counts.join(", ")}. No credential was found. The agent was not called.`);
  return 0;
}
