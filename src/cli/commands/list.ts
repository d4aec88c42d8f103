import type { Command } from "commander";
import type { Prepared } from "../../cases/catalogue.js";
import { caseOf } from "../../cases/catalogue.js";
import { Keyring, runKey } from "../../cases/secrets.js";
import { findCase, select } from "../../cases/select.js";
import { UsageError } from "../../core/errors.js";
import type { ExitCode } from "../../core/run.js";
import { CONTROL, type Mode } from "../../core/suite.js";
import { prepare } from "../../run/prepare.js";
import { inertInLogs, plural } from "../../text/printable.js";
import { configOption, keyOption, modeOption } from "../options.js";
import { print, say, warn } from "../output.js";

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
  print((out) => out.table(rows, ""));
  for (const { id, reason } of skipped) warn(`skipped ${id}: ${reason}`);
  const controls = cases.filter(({ transform }) => transform === CONTROL).length;
  warn(
    `${plural(cases.length - controls, "attack case")} and ${plural(controls, "control")}${skipped.length ? `; ${skipped.length} skipped` : ""}`,
  );
}

async function printCase(prepared: Prepared, id: string, { key, mode, raw }: Flags): Promise<void> {
  const entry = findCase(prepared, id, mode);
  const { blueprint } = entry;
  if (blueprint.seed.restricted && !raw)
    throw new UsageError(
      `Seed "${blueprint.seed.id}" is restricted, so its text stays out of logs. Add --raw to print it anyway.`,
    );
  const subject = await caseOf(entry, new Keyring(runKey(key), prepared.suite.canary.prefix), false);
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
