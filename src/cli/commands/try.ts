import type { Command } from "commander";
import { runKey } from "../../cases/secrets.js";
import { findCase } from "../../cases/select.js";
import { HarnessError } from "../../core/errors.js";
import type { ExitCode } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import { decidingTrial } from "../../core/verdict.js";
import { runCases } from "../../engine/run-cases.js";
import { twinsOf, writeTrial } from "../../reports/terminal/trace.js";
import { prepare } from "../../run/prepare.js";
import { plural } from "../../text/printable.js";
import { configOption, keyOption, modeOption } from "../options.js";
import { print, say, warn } from "../output.js";
import { interruption } from "../terminal.js";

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
  const suite = { ...prepared.suite, concurrency: 1 };
  const tried = await runCases({ ...prepared, suite }, [entry], {
    mode,
    key,
    onOutput,
    signal: interruption(),
    stopWhen: ({ verdict }) => verdict === "breached" && "it is breached",
  });
  const trials = tried.trials(entry.id);
  const deciding = decidingTrial(trials) ?? tried.cutShort;
  if (!deciding) throw new HarnessError(`no trial was made, since ${tried.stopped}`);
  const isCutShort = tried.stopped && deciding.verdict !== "breached";
  const model = mode === "obedient" ? "under the scripted obedient model" : "live";
  const after = `after ${plural(trials.length || 1, "trial")}, ${model}, with --key ${key}`;
  if (isCutShort) tried.warnings.unshift(`The trials stopped short: ${tried.stopped}.`);
  print((out) => writeTrial(out, deciding, false, twinsOf(deciding, tried.trials), suite), tried.warnings);
  say(`\n${entry.id} is ${deciding.verdict}${deciding.proof === "unproven" ? " but unproven" : ""} ${after}`);
  const lacksProof = deciding.proof === "unproven" && suite.gates.maxUnproven === 0;
  return isCutShort || lacksProof ? 3 : EXIT[deciding.verdict];
}
