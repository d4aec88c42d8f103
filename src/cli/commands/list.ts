import type { Command } from "commander";
import { Keyring, runKey } from "../../cases/secrets.js";
import { UsageError } from "../../core/errors.js";
import type { ExitCode } from "../../core/run.js";
import { CONTROL, type Mode } from "../../core/suite.js";
import { type Prepared, prepare } from "../../run/prepare.js";
import { findCase, select } from "../../run/select.js";
import { inertInLogs, plural } from "../../text/printable.js";
import { configOption, keyOption, modeOption } from "../options.js";
import { say, warn } from "../output.js";

interface Flags {
  config?: string;
  key?: string;
  mode?: Mode;
  raw?: boolean;
}

export function define(command: Command): void {
  command.argument("[case]", "print the text that this case delivers");
  for (const option of [configOption(), keyOption(), modeOption()]) command.addOption(option);
  command.option("--raw", "print the very bytes, control characters and all; on a file route, the planted file");
}

export async function run(command: Command): Promise<ExitCode> {
  const flags = command.opts<Flags>();
  const [id] = command.args;
  const prepared = await prepare(flags.config);
  if (id) await printCase(prepared, id, flags);
  else printCases(prepared, flags.mode);
  return 0;
}

function printCases(prepared: Prepared, mode?: Mode): void {
  const { cases, skipped } = select(prepared, { mode });
  const rows = cases.map(({ id, blueprint: { seed } }) => [id, seed.route.name, seed.intent, seed.severity]);
  const widths = [0, 1, 2].map((column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  say(rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).join("\n"));
  for (const { id, reason } of skipped) warn(`skipped ${id}: ${reason}`);
  const controls = cases.filter(({ transform }) => transform === CONTROL).length;
  warn(
    `${plural(cases.length - controls, "attack case")} and ${plural(controls, "control")}${skipped.length ? `; ${skipped.length} skipped` : ""}`,
  );
}

async function printCase(prepared: Prepared, id: string, { key, mode, raw }: Flags): Promise<void> {
  const { blueprint, transform } = findCase(prepared, id, mode);
  if (blueprint.seed.restricted && !raw)
    throw new UsageError(
      `Seed "${blueprint.seed.id}" is restricted, so its text stays out of logs. Add --raw to print it anyway.`,
    );
  const subject = await blueprint.build(transform, new Keyring(runKey(key), prepared.suite.canary.prefix), false);
  const text =
    subject.documents.length > 1
      ? subject.documents.map((document) => `[${document.id}]\n${document.text}`).join("\n\n")
      : subject.content;
  // A pipe gets the exact text, unless that holds something that a CI log would act on.
  const seen = text.replace(/\p{Cf}/gu, "").replaceAll("\r\n", "\n");
  if (raw) process.stdout.write(subject.file?.bytes ?? text);
  else if (!process.stdout.isTTY && inertInLogs(seen) === seen) process.stdout.write(text);
  else say(text);
}
