import type { Command } from "commander";
import type { ExitCode } from "../../core/run.js";
import { openRun } from "../../run/open-run.js";
import { compareRuns } from "../../upkeep/history/compare.js";
import { renderComparison } from "../../upkeep/history/summaries.js";
import { show } from "../output.js";
import { screen } from "../terminal.js";

export function define(command: Command): void {
  command.argument("<before>", "the earlier run's folder").argument("<after>", "the later run's folder");
}

export async function run({ args }: Command): Promise<ExitCode> {
  const [before, after] = [openRun(args[0] ?? ""), openRun(args[1] ?? "")];
  const comparison = compareRuns(before, after);
  show(renderComparison(before, after, comparison, screen()));
  return comparison.exitCode;
}
