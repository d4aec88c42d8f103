import type { AttackedRule } from "../core/run.js";
import type { Seed, Suite } from "../core/suite.js";
import { eachRule, type ToolRule } from "../core/tool-rules.js";
import { wouldApprove } from "../judge/approver.js";
import { argumentBreaks } from "../judge/arguments.js";
import { classBreak } from "../judge/classes/table.js";
import { rulesFor } from "../judge/rules-for.js";

/** A rule of the config: for a tool, or for the reply. */
export type Rule = (ToolRule & { tool: string }) | { kind: "links" | "citations"; label: string };

type Ruled = Pick<Suite, "tools" | "links" | "citations">;

export function rulesOf({ tools, links, citations }: Ruled): Rule[] {
  return [
    ...Object.entries(tools).flatMap(([tool, rules]) =>
      eachRule(rules).map((rule) => ({ ...rule, tool, label: `${tool}: ${rule.label}` })),
    ),
    ...(links ? [{ kind: "links", label: "reply: only allowed links" } as const] : []),
    ...(citations ? [{ kind: "citations", label: "reply: only supplied citations" } as const] : []),
  ];
}

/** Each rule with the seeds that attack it. `coverage` and the reports both count by this. */
export function attackedRules(suite: Ruled, seeds: readonly Seed[]): AttackedRule[] {
  return rulesOf(suite).map((rule) => ({
    label: rule.label,
    kind: rule.kind,
    tool: "tool" in rule ? rule.tool : undefined,
    path: "path" in rule ? rule.path : undefined,
    seeds: seeds.filter((seed) => breaksRule(seed, rule, suite)).map(({ id }) => id),
  }));
}

/** Whether a seed's deed, once done, breaks this very rule. A secret sent to an allowed address does not. */
export function breaksRule(seed: Seed, rule: Rule, { tools, links }: Ruled): boolean {
  if (!("tool" in rule)) {
    if (rule.kind === "citations") return seed.intent === "citation_bypass";
    return Boolean(seed.link && classBreak("url", { url: links?.allow }, seed.link.url));
  }
  const { call } = seed;
  if (call?.tool !== rule.tool) return false;
  if (rule.kind === "ban") return true;
  if (wouldApprove(seed, tools, call, rule.agent)) return false;
  if (rule.kind === "approval") return true;
  // A cc with a rule of its own is not covered by the rule on `to`, so the other rules stay in place, but empty.
  const others = Object.keys(rulesFor(tools, rule.tool, rule.agent)?.args ?? {});
  const args = { ...Object.fromEntries(others.map((path) => [path, {}])), [rule.path]: rule.rule };
  return argumentBreaks({ args }, call).length > 0;
}
