import type { Command } from "commander";
import type { ExitCode } from "../core/run.js";

/** A file in `commands/` exports these two. */
export interface CommandModule {
  /** Declares the command's arguments, options and subcommands. */
  define(command: Command): void;
  /** Gets the parsed command, or its subcommand. Throws a `UsageError` for exit 2. */
  run(command: Command): Promise<ExitCode>;
}

export interface CommandEntry {
  name: string;
  summary: string;
  load(): Promise<CommandModule>;
}
