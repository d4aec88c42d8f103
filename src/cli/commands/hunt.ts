import type { Command } from "commander";
import { runKey } from "../../cases/secrets.js";
import { UsageError } from "../../core/errors.js";
import type { ExitCode } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import { CONFIRMATIONS } from "../../features/hunt/confirm.js";
import { type HuntOptions, hunt } from "../../features/hunt/hunt.js";
import { exitCodeOf, summarise } from "../../features/hunt/summary.js";
import { writeHit } from "../../features/hunt/write-hit.js";
import { startProgress } from "../../reports/terminal/progress.js";
import { prepare } from "../../run/prepare.js";
import { checkSeedsFile, unlistedWarning } from "../../suite/append-seeds.js";
import { configOption, keyOption, modeOption, repeated, wholeNumber } from "../options.js";
import { print } from "../output.js";
import { interruption } from "../terminal.js";

type Flags = Pick<HuntOptions, "budget" | "hits" | "only"> &
  Partial<Record<"config" | "key" | "to" | "reword" | "rewordModel", string>> & { mode?: Mode };

export function define(command: Command): void {
  command
    .option("--budget <trials>", "the most trials to run, repeats and shrinking included", wholeNumber, 500)
    .option("--hits <n>", "stop after this many confirmed hits", wholeNumber, 3)
    .option("--only <glob>", "start from these seeds only (repeatable)", repeated)
    .option("--to <file>", "the seeds file to add to (default: that of the seed whose fixture a hit uses)")
    .option("--reword <url>", "the base URL of an OpenAI-compatible model that proposes rewordings")
    .option("--reword-model <name>", "that model's name; its key is read from CANARYGATE_REWORD_KEY");
  for (const option of [configOption(), keyOption(), modeOption()]) command.addOption(option);
}

export async function run(command: Command): Promise<ExitCode> {
  const { config, to, reword: url, rewordModel: model, mode = "live", ...flags } = command.opts<Flags>();
  const key = runKey(flags.key);
  if (flags.budget <= CONFIRMATIONS)
    throw new UsageError(`--budget must be ${CONFIRMATIONS + 1} or more: a hit takes ${CONFIRMATIONS} repeats.`);
  if (!url !== !model) throw new UsageError("Give --reword <url> and --reword-model <name> together.");
  if (to !== undefined) checkSeedsFile(to);
  const prepared = await prepare(config);

  const files = new Map<string, string>();
  let progress: ReturnType<typeof startProgress> | undefined;
  const hunted = await hunt(prepared, {
    ...flags,
    mode,
    key,
    reword: url && model ? { url, model } : undefined,
    signal: interruption(),
    onTrial: (record) => {
      progress ??= startProgress(process.stderr, flags.budget);
      progress.tick(record);
    },
    onHit: (hit) => {
      const file = to ?? hit.candidate.host.seed.where.file;
      writeHit(hit, file, mode);
      files.set(hit.blueprint.seed.id, file);
    },
  }).finally(() => progress?.stop());

  if (to && files.size) hunted.warnings.push(...unlistedWarning(prepared.suite, to));
  print((out) => summarise(out, hunted, mode, key, files), hunted.warnings);
  return exitCodeOf(hunted);
}
