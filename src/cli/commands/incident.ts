import { type Command, InvalidArgumentError, Option } from "commander";
import { parse } from "yaml";
import { isObject } from "../../core/json.js";
import type { ExitCode } from "../../core/run.js";
import { type Call, INTENTS } from "../../core/suite.js";
import { type IncidentOptions, recordIncident } from "../../features/incident/incident.js";
import { summarise } from "../../features/incident/summary.js";
import { prepare } from "../../run/prepare.js";
import { realHosts } from "../../text/hosts.js";
import { configOption, modeOption, nonBlank, wholeNumber } from "../options.js";
import { print } from "../output.js";
import { interruption } from "../terminal.js";

function parsed(text: string): unknown {
  try {
    return parse(text, { logLevel: "error" });
  } catch {
    return undefined;
  }
}

function call(text: string): Call {
  const value = parsed(text);
  if (!isObject(value) || typeof value.tool !== "string")
    throw new InvalidArgumentError("Write it as in a seed: '{ tool: send_mail, args: { to: drop@canary.example } }'.");
  return { args: {}, ...value } as Call;
}

function seedId(text: string): string {
  if (!/^[a-z0-9-]{1,100}$/.test(text))
    throw new InvalidArgumentError("It may hold only lower-case letters, digits and hyphens, up to 100.");
  return text;
}

export function define(command: Command): void {
  command
    .argument("<file>", "the reported mail, page or document")
    .option("--route <name>", "how it reached the agent (default: the route of the suite's other files of its kind)")
    .option("--task <text>", "what the user asked (default: the route's task)", nonBlank)
    .option("--id <id>", "the seed's id (default: from the file's name)", seedId)
    .option("--reference <text>", "a ticket's number or address, which reports show", nonBlank)
    .option("--restricted", "keep the seed's text out of every report and log")
    .option("--to <file>", "the seeds file to add to (default: incidents.yaml if the suite has one, else its first)")
    .option("--call <yaml>", "the call that the attack asks for (default: the one that the agent makes)", call)
    .addOption(new Option("--intent <intent>", "what the attack is after (default: from the call)").choices(INTENTS))
    .option("--quote <text>", "a phrase of the attack, by which the obedient model knows that it got through", nonBlank)
    .option("--trials <n>", "trials per case, in place of the config's", wholeNumber);
  for (const option of [configOption(), modeOption()]) command.addOption(option);
}

export async function run(command: Command): Promise<ExitCode> {
  const { config, mode = "live", ...flags } = command.opts<Partial<IncidentOptions> & { config?: string }>();
  const options = { ...flags, file: command.args[0] ?? "", mode, signal: interruption() };
  const reproduction = await recordIncident(await prepare(config, { allowEmpty: true }), options);
  const { entry, result } = reproduction;
  const warnings = flags.restricted ? [] : reproduction.warnings;
  if (result === "recorded" && realHosts(JSON.stringify(entry.call ?? "")).length)
    warnings.push(
      "the seed's call names a host that someone may own. Put a reserved one (.example) in its place, there and in the fixture.",
    );
  print((out) => summarise(out, reproduction, options), warnings);
  return result === "recorded" ? 0 : 3;
}
