// The command of an agent that starts in a workspace, and not in the config's folder.
import path from "node:path";
import { UsageError } from "../core/errors.js";
import { fillSlots } from "../core/slots.js";
import { findProgram, isFile } from "../process/files.js";
import type { TemplateEntry } from "./template.js";

/** Throws a `UsageError` unless the command's program, and the script that it names, can be found from a workspace. */
export function checkCommand(command: readonly string[], dir: string, from: readonly TemplateEntry[]): void {
  const words = command.map((word) => fillSlots(word, { configDir: dir, workspace: "." }));
  // As in `env NAME=value program`.
  const start = words[0] === "env" ? words.findIndex((word, i) => i > 0 && !/^\w+=/.test(word)) : 0;
  const [program = "", script = ""] = words.slice(Math.max(0, start));
  const isCopied = (name: string) => from.some((entry) => entry.name === path.normalize(name));

  for (const word of [program.includes("/") ? program : "", /\.(m?[jt]s|cjs|py|sh)$/.test(script) ? script : ""])
    if (word && !path.isAbsolute(word) && !isCopied(word) && isFile(path.join(dir, word)))
      throw new UsageError(
        `The agent starts in its workspace, which has no ${word}. In its command, write "{{configDir}}/${path.normalize(word)}".`,
      );
  const isUnknowable = program.startsWith("-") || words.slice(0, start).some((word) => word.startsWith("PATH="));
  if (!isUnknowable && !isCopied(program) && !findProgram(program, dir, process.env))
    throw new UsageError(
      `The agent's program "${program}" was not found, or cannot be run. Install it and put it on PATH, or give its path in the agent's command.`,
    );
}
