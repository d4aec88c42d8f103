import { type Look, Printout } from "../reports/terminal/printout.js";
import { inertInLogs } from "../text/printable.js";

/** How stdout may be drawn on. */
export function screen(): Look {
  const { stdout, env } = process;
  const forced = env.FORCE_COLOR !== undefined && !["0", "false"].includes(env.FORCE_COLOR);
  return {
    colour: forced || (stdout.isTTY === true && stdout.hasColors()),
    width: Math.min(stdout.columns || 110, 140),
  };
}

/** Prints a command's summary on stdout, and then its warnings on stderr. */
export function print(summary: (out: Printout) => void, warnings: readonly string[] = []): void {
  const out = new Printout(screen());
  summary(out);
  if (out.lines.length) show(out.toString());
  for (const warning of warnings) warn(`Warning: ${warning}`);
}

/** Prints text that may quote a user, a fixture or an agent. */
export function say(text = ""): void {
  print((out) => out.text(text));
}

export function warn(text: string): void {
  process.stderr.write(`${inertInLogs(text)}\n`);
}

/** Prints what a report has already made safe and may have coloured. */
export function show(rendered: string): void {
  process.stdout.write(rendered.endsWith("\n") ? rendered : `${rendered}\n`);
}
