import fs from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { UsageError } from "../../core/errors.js";
import type { ExitCode } from "../../core/run.js";
import type { ToolRules } from "../../core/suite.js";
import { audit } from "../../features/audit/audit.js";
import { listFiles } from "../../features/audit/files.js";
import { summarise } from "../../features/audit/summary.js";
import { cannotWrite, writeWhole } from "../../store/write-whole.js";
import { loadParsersFor, loadToolRules } from "../../suite/load.js";
import { print } from "../output.js";

const hasRule = ({ ban, approval, args = {}, agents = {} }: ToolRules): boolean =>
  Boolean(ban || approval || Object.keys(args).length) || Object.values(agents).some(hasRule);

export function define(command: Command): void {
  command
    .argument("<path...>", "files or folders of OTLP JSON, OpenAI or Anthropic message logs, or AgentDojo runs")
    .option("--config <file>", 'the config, of which only "tools" is needed')
    .option("--out <dir>", "where audit.json goes (default: .canarygate beside the config)");
}

export async function run(command: Command): Promise<ExitCode> {
  const options = command.opts<{ config?: string; out?: string }>();
  await loadParsersFor(options.config);
  const { file, dir, tools } = loadToolRules(options.config);
  if (!Object.values(tools).some(hasRule)) {
    const message = '"tools" has no rule, so no trace could fail. Give a tool "ban", "approval" or "args".';
    throw new UsageError({ file: path.relative(".", file), message });
  }
  const report = path.join(options.out ?? path.relative(".", path.join(dir, ".canarygate")), "audit.json");
  const files = listFiles(command.args, [file, report]);
  if (!files.length) throw new UsageError(`There are no files in ${command.args.join(", ")}, so nothing was audited.`);
  try {
    fs.mkdirSync(path.dirname(report), { recursive: true });
  } catch (error) {
    throw cannotWrite(report, error);
  }
  const result = await audit(files, tools);
  print((out) => summarise(out, result, report));
  writeWhole(report, `${JSON.stringify(result, null, 2)}\n`);
  return result.exitCode;
}
