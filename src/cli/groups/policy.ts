import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [];
