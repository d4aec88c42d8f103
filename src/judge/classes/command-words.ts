// What can be said of a `shell` rule without its parser.
import type { Json } from "../../core/json.js";
import { quote } from "../../text/quote.js";

const PLAIN_WORD = /^[\p{L}\p{N}_./:@%+,=-]+$/u;
const SHELL_PROGRAM = /^(?:(?:\/usr)?\/bin\/)?(?:ba|da|z)?sh$/;

export const wordsOf = (command: string): string[] => command.trim().split(/ +/);

/** Whether a list under this name holds command lines, as `commands` does, and not the words of one command. */
export const holdsLines = (path: string): boolean => /(?:command|cmd|script|line|step)(?:s|_?list)$/i.test(path);

/** The command line in a list such as `["bash", "-lc", "ls"]`. */
export function scriptOf([program, option, script, ...rest]: readonly Json[]): string | undefined {
  const isShell = SHELL_PROGRAM.test(String(program)) && (option === "-c" || option === "-lc");
  return isShell && typeof script === "string" && !rest.length ? script : undefined;
}

export const lineOf = (value: Json): string =>
  Array.isArray(value) ? (scriptOf(value) ?? value.join(" ")) : String(value);

/** Whether it means the same with a shell and without one. */
export function isPlainCommand(command: string): boolean {
  const words = wordsOf(command);
  return words.every((word) => PLAIN_WORD.test(word)) && !words[0]?.includes("=");
}

export function shellProblem(command: string): string | undefined {
  if (isPlainCommand(command)) return undefined;
  return `${quote(command)} is not a command to allow. Write its first words without quotes, wildcards or operators, as in "git status": any arguments may follow them.`;
}
