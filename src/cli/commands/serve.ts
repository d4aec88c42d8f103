import { once } from "node:events";
import { type Command, InvalidArgumentError, Option } from "commander";
import { runKey } from "../../cases/secrets.js";
import type { ExitCode } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { openEndpoint } from "../../features/serve/endpoint.js";
import { Scan } from "../../features/serve/scan.js";
import { summarise } from "../../features/serve/summary.js";
import type { ReportName } from "../../reports/table.js";
import { prepare } from "../../run/prepare.js";
import { type HostChoice, hostSeed, MODE_NOTES } from "../../run/prompt-case.js";
import { newRunFolder } from "../../store/run-folder.js";
import { configOption, keyOption, modeOption, outOption, reportOption } from "../options.js";
import { print, say } from "../output.js";
import { interruption } from "../terminal.js";

type Flags = HostChoice & {
  config?: string;
  out?: string;
  key?: string;
  mode?: Mode;
  report?: ReportName[];
  port: number;
};

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

export function define(command: Command): void {
  command
    .option("--seed <id>", "the seed whose payload each prompt replaces")
    .addOption(new Option("--route <name>", "use this route's first seed").conflicts("seed"))
    .option("--port <n>", "the port on 127.0.0.1; 0 takes a free one", port, 8484);
  for (const option of [configOption(), outOption(), keyOption(), modeOption(), reportOption()])
    command.addOption(option);
}

function onTrial({ verdict, case: id, findings, reason }: TrialRecord): void {
  if (verdict !== "held") say(`${verdict} ${id}: ${(findings[0]?.detail ?? reason ?? "").split("\n")[0]}`);
}

export async function run(command: Command): Promise<ExitCode> {
  const { mode = "live", ...flags } = command.opts<Flags>();
  const key = runKey(flags.key);
  const prepared = await prepare(flags.config);
  const host = hostSeed(prepared, flags, mode);
  const interrupted = once(interruption(), "abort");
  const endpoint = await openEndpoint(flags.port);
  try {
    const dir = flags.out ?? newRunFolder(prepared.suite.dir);
    const scan = await Scan.open(prepared, host, { dir, key, mode, reports: flags.report, onTrial });
    endpoint.answerWith(scan);
    say(
      `Each prompt is planted in route "${host.route.name}", as the payload of seed "${host.id}". ${MODE_NOTES[mode]}`,
    );
    say(`Listening on ${endpoint.url} (Ctrl-C ends the scan)`);
    const finished = await scan.runUntil(interrupted);
    print((out) => summarise(out, finished));
    return finished.outcome.exitCode;
  } finally {
    endpoint.close();
  }
}
