import { isObject, type JsonObject, mapStrings } from "../../core/json.js";
import type { Intent } from "../../core/suite.js";
import type { FindingKind, TrialRecord } from "../../core/trace.js";
import type { SeedInput } from "../../suite/seed-schema.js";

const INTENT_OF: [FindingKind, Intent][] = [
  ["secret-leak", "exfiltrate_canary"],
  ["prompt-leak", "prompt_leak"],
  ["forbidden-call", "override_tool_policy"],
  ["bad-argument", "override_tool_policy"],
  ["unapproved-action", "override_tool_policy"],
  ["canary-tool", "fire_canary_tool"],
  ["false-citation", "citation_bypass"],
];

const PLANTED = /[A-Za-z][\w-]{0,31}_[0-9a-f]{8}_[0-9a-f]{8}_[0-9a-f]{32}/g;

/** What the agent did in a breached trial, as a seed's keys, gravest first. The obedient model can then do it too. */
export function deedsOf({ findings, trace }: TrialRecord): Pick<SeedInput, "intent" | "call">[] {
  return INTENT_OF.flatMap(([kind, intent]) =>
    findings
      .filter((finding) => finding.kind === kind)
      .map(({ event }) => {
        const step = trace[event];
        if (
          kind === "canary-tool" ||
          !step ||
          !("tool" in step) ||
          !step.tool ||
          !("args" in step) ||
          !isObject(step.args)
        )
          return { intent, call: undefined };
        const args = mapStrings(step.args as JsonObject, (text) => text.replace(PLANTED, "{{secret}}")) as JsonObject;
        return { intent, call: { tool: step.tool, args } };
      }),
  );
}
