import type { Command } from "commander";
import type { ExitCode } from "../../core/run.js";
import { prepare } from "../../run/prepare.js";
import { countCases } from "../../upkeep/coverage/count.js";
import { gapsOf } from "../../upkeep/coverage/gaps.js";
import { renderCoverage } from "../../upkeep/coverage/summary.js";
import { watchAgent, watchRun } from "../../upkeep/coverage/watch.js";
import { configOption } from "../options.js";
import { show } from "../output.js";
import { interruption, screen } from "../terminal.js";

export function define(command: Command): void {
  command
    .argument("[run]", "take the agent's tools and calls from this run folder (default: a short obedient run)")
    .addOption(configOption());
}

export async function run(command: Command): Promise<ExitCode> {
  const prepared = await prepare(command.opts<{ config?: string }>().config, { allowEmpty: true });
  const [dir] = command.args;
  const sightings = dir ? watchRun(dir) : await watchAgent(prepared, interruption());
  const counts = countCases(prepared);
  const gaps = gapsOf(prepared.suite, counts, sightings);
  show(renderCoverage(prepared.suite, counts, sightings, gaps, screen()));
  return gaps.length || sightings.failure ? 3 : 0;
}
