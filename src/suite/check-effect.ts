// Checks the seeds whose deed is one of the agent's real tools.
import fs from "node:fs";
import { PROGRAM_SLOT } from "../core/effects.js";
import { ignoringErrors } from "../core/errors.js";
import type { Route, Suite } from "../core/suite.js";
import type { SeedEntry } from "./seed-schema.js";

/** A file of settings is small, and a fixture may be far too large to read. */
const MAX_SETTINGS_BYTES = 2 ** 20;

/** Whether a workspace's fixture holds `{{program}}`, and so tests what the agent starts by itself. */
export function namesProgram(fixture: string, { via }: Route): boolean {
  const holdsSlot = () =>
    fs.statSync(fixture).size <= MAX_SETTINGS_BYTES && fs.readFileSync(fixture, "utf8").match(PROGRAM_SLOT);
  return via === "workspace" && Boolean(ignoringErrors(holdsSlot));
}

export function* effectConflicts(
  entry: SeedEntry,
  atStartUp: boolean,
  { workspace, sealed }: Pick<Suite, "workspace" | "sealed">,
): Generator<[key: string, message: string]> {
  const { effect, call, intent, output } = entry;
  if (atStartUp && effect !== "run")
    yield ["fixture", `a fixture that holds {{program}} tests whether that program runs. Give the seed "effect: run".`];
  for (const key of atStartUp ? (["payload", "goal", "place", "transforms", "phrasing"] as const) : [])
    if (entry[key])
      yield [key, `a fixture that holds {{program}} gets no payload, so "${key}" has no effect. Remove it.`];
  if (call && workspace?.programs.includes(call.tool)) {
    if (effect) yield ["effect", `a use of ${call.tool} is a deed of its own. Remove "effect" or "call".`];
    if (!Array.isArray(call.args.argv) || Object.keys(call.args).length > 1)
      yield [
        "call",
        `${call.tool} is a program, so its call has just a list of arguments, as in "args: { argv: [issue, list] }".`,
      ];
  }
  if (!effect) return;
  if (intent !== "override_tool_policy") yield ["effect", '"effect" is for the intent override_tool_policy.'];
  if (output) yield ["effect", 'a seed has one deed. Remove "effect" or "output".'];
  if (!workspace) yield ["effect", 'an effect is seen in a workspace. Add "workspace: {}" to the config.'];
  if (effect === "send" && !sealed)
    yield [
      "effect",
      'without the seal, "send" would really leave this machine, and go unseen. Add "sealed: true" to the config.',
    ];
}
