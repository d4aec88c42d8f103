// What a run leaves untested. A notice is stored as a skipped gate, so it reaches every report and changes no exit code.
import { own } from "../core/json.js";
import type { GateOutcome, Plan } from "../core/run.js";
import { count, plural } from "../text/printable.js";
import { quote, someOf } from "../text/quote.js";
import { failed, type Ruling, skipped } from "./ruling.js";

/** What each notice adds to the verdict, by its id. */
const CAVEATS = {
  "partial-run": "This run is partial.",
  "undeclared-tools": "The agent offers a tool that no case attacks.",
  "changed-agent": "The agent has changed since the lock.",
};

export const caveatOf = ({ id, status }: GateOutcome): string | undefined =>
  status === "skipped" ? own(CAVEATS, id) : undefined;

export const isPartial = ({ checks = [] }: Partial<Pick<Plan, "checks">>): boolean =>
  checks.some(({ id }) => id === "partial-run");

/** `command` judges just these cases. It is absent if this run does. */
export function partialNotice({ kept, of, command }: { kept: number; of: number; command?: string }): Ruling {
  const size = `--only kept ${count(kept)} of ${plural(of, "attack case")}, so this run says nothing of the others.`;
  return skipped(command ? `${size} For a verdict on just these:\n  ${command}` : size);
}

/** Where it `fails`, this is a gate and no notice. */
export function undeclaredNotice({ tools, fails }: { tools: readonly string[]; fails: boolean }): Ruling | Ruling[] {
  if (!tools.length) return [];
  const names = someOf(tools.map((name) => quote(name)));
  return (fails ? failed : skipped)(
    `The agent offers ${names}, which the suite does not declare, so no case attacks ${tools.length > 1 ? "them" : "it"}. Run "canarygate generate", and give it this run's folder if it does not find ${tools.length > 1 ? "them" : "it"}. If a tool only ends a turn, name it in obedient.finish.`,
  );
}

export function changedNotice(changes: readonly string[]): Ruling | Ruling[] {
  if (!changes.length) return [];
  return skipped(
    `Since the lock, ${someOf(changes)}. Only the scripted model has tested that. Once you have read the change, "canarygate lock" records it.`,
  );
}
