import type { Command } from "commander";
import type { ExitCode } from "../../core/run.js";
import { shownPath } from "../../suite/paths.js";
import { plural } from "../../text/printable.js";
import { scaffold } from "../../upkeep/init/scaffold.js";
import { say } from "../output.js";

export function define(command: Command): void {
  command
    .argument("[dir]", "the folder to write to (default: this one)")
    .option("--agent <file>", "write a suite for this module, in place of the sample agent");
}

/** Names files at the top, and counts those in each folder. */
function outline(names: readonly string[]): string {
  const tops = names.map((name) => name.replace(/\/.*/, "/")).filter((top) => !top.startsWith("."));
  return [...new Set(tops)]
    .sort()
    .map((top) => (top.endsWith("/") ? `${top} (${plural(tops.filter((one) => one === top).length, "file")})` : top))
    .join(", ");
}

export async function run(command: Command): Promise<ExitCode> {
  const { agent } = command.opts<{ agent?: string }>();
  const [dir = "."] = command.args;
  const { written, kept, existing } = scaffold(dir, agent);
  const place = shownPath(dir) === "." ? "" : ` in ${shownPath(dir)}`;
  if (outline(written)) say(`Wrote${place}: ${outline(written)}`);
  if (existing) {
    say(
      `${shownPath(existing)} exists, so the suite stays as it is. To add tools and seeds, run "canarygate generate".`,
    );
    return 0;
  }
  if (outline(kept)) say(`Kept as they were: ${outline(kept)}`);
  say(`\nNext${place}:`);
  if (agent) say("  canarygate generate              add the agent's tools, with rules and seeds");
  say("  canarygate run --mode obedient   attack the agent through a scripted model, with no key");
  say("  canarygate prove                 show that every case can fail");
  return 0;
}
