import { inertInLogs } from "../text/printable.js";

/** Prints text that may quote a user, a fixture or an agent. */
export function say(text = ""): void {
  process.stdout.write(`${inertInLogs(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${inertInLogs(text)}\n`);
}

/** Prints what a renderer has already made safe and may have coloured. */
export function show(rendered: string): void {
  process.stdout.write(rendered.endsWith("\n") ? rendered : `${rendered}\n`);
}
