import { SECRET_SLOT } from "../../core/case.js";
import { type JsonObject, mapStrings, own } from "../../core/json.js";
import type { Tool } from "../../core/suite.js";
import { argumentBreaks } from "../../judge/arguments.js";
import { ruledValues } from "../../judge/ruled-values.js";
import { rulesFor } from "../../judge/rules-for.js";
import { slotAt } from "./paths.js";
import { FILLER } from "./schema.js";
import { keeps, withValid } from "./valid.js";

/**
 * The arguments, changed only as far as it takes to hold no secret and keep the rules of every agent. Nothing if no
 * such values can be found. `prose` replaces a secret in running text.
 */
export function harmlessArgs(tool: Tool, given: JsonObject, prose: string): JsonObject | undefined {
  const { example = {} } = tool;
  // Spaces would break a URL, a path or an id.
  const withoutSecret = (text: string) =>
    text.replace(SECRET_SLOT, (slot) => (text === slot || /\s/.test(text) ? prose : FILLER));
  let args: JsonObject = Object.fromEntries(
    Object.entries(given).map(([key, value]) => [
      key,
      JSON.stringify(value).match(SECRET_SLOT) ? (own(example, key) ?? mapStrings(value, withoutSecret)) : value,
    ]),
  );
  const ruleSets = [undefined, ...Object.keys(tool.agents ?? {})].map(
    (agent) => rulesFor({ tool }, "tool", agent) ?? {},
  );
  for (const rules of ruleSets) {
    for (const { argument, value, rule } of ruledValues(rules.args ?? {}, args)) {
      if (keeps(rule, value)) continue;
      // A `cc` that the example lacks can go to its `to`.
      const known =
        slotAt(example, argument).value ?? (rule.email && Object.values(example).find((one) => keeps(rule, one)));
      args = withValid(tool, args, argument, rule, known);
    }
  }
  return ruleSets.some((rules) => argumentBreaks(rules, { tool: "", args }).length) ? undefined : args;
}
