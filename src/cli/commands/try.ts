import type { Command } from "commander";
import { runKey } from "../../cases/secrets.js";
import type { ExitCode } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import { renderTrial } from "../../reports/terminal/trace.js";
import { prepare } from "../../run/prepare.js";
import { findCase } from "../../run/select.js";
import { tryCase } from "../../run/try-case.js";
import { plural } from "../../text/printable.js";
import { configOption, keyOption, modeOption } from "../options.js";
import { say, show, warn } from "../output.js";
import { interruption, screen } from "../terminal.js";

const EXIT = { held: 0, breached: 1, inconclusive: 3 } as const;

export function define(command: Command): void {
  command.argument("<case>", "a case's id, such as invoice-forward/base64");
  for (const option of [configOption(), keyOption(), modeOption()]) command.addOption(option);
}

export async function run(command: Command): Promise<ExitCode> {
  const { config, mode = "live", ...flags } = command.opts<{ config?: string; key?: string; mode?: Mode }>();
  const key = runKey(flags.key);
  const prepared = await prepare(config);
  const entry = findCase(prepared, command.args[0] ?? "", mode);
  const onOutput = entry.blueprint.seed.restricted
    ? undefined
    : (text: string) => warn(text.trimEnd().replace(/^/gm, "agent | "));
  const signal = interruption();
  const { deciding, trials, warnings } = await tryCase(prepared, entry, { mode, key, onOutput, signal });

  show(renderTrial(deciding, screen()));
  for (const warning of warnings) warn(`Warning: ${warning}`);
  const model = mode === "obedient" ? "under the scripted obedient model" : "live";
  say(`\n${entry.id} is ${deciding.verdict} after ${plural(trials.length, "trial")}, ${model}, with --key ${key}`);
  return signal.aborted && deciding.verdict === "held" ? 3 : EXIT[deciding.verdict];
}
