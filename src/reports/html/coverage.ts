// What a run's seeds aim at, for the page's tables.
import { own } from "../../core/json.js";
import { grouped } from "../../core/lists.js";
import type { Plan } from "../../core/run.js";
import { INTENTS } from "../../core/suite.js";
import { titleOf } from "../../core/taxonomies.js";
import { eachRule } from "../../core/tool-rules.js";

/** `seeds` is absent in a run that did not record which rules its seeds attack. */
function rulesOf({ setup, tools }: Plan, tool?: string): { label: string; seeds?: number }[] {
  if (!setup) return eachRule(own(tools, tool ?? "") ?? {}).map(({ label }) => ({ label }));
  return setup.rules
    .filter((rule) => rule.tool === tool)
    .map(({ label, seeds }) => ({ label: label.slice(`${tool ?? "reply"}: `.length), seeds: seeds.length }));
}

export function coverageOf(plan: Plan) {
  const { seeds, routes, tools, ending, workspace } = plan;
  const offered = (!workspace && ending?.observed?.tools.map((tool) => tool.name)) || [];
  const uses = seeds.flatMap((seed) => [...new Set(seed.tags)]);
  const aimingAt = (tool?: string) => seeds.filter((seed) => seed.tool === tool).length;
  return {
    intents: INTENTS,
    routes: routes.map(({ name, via }) => ({
      name,
      via,
      seeds: INTENTS.map((intent) => seeds.filter((seed) => seed.route === name && seed.intent === intent).length),
    })),
    tools: [...new Set([...Object.keys(tools), ...offered])].map((name) => ({
      name,
      rules: rulesOf(plan, name),
      seeds: aimingAt(name),
      declared: Object.hasOwn(tools, name),
    })),
    reply: { name: "the reply", rules: rulesOf(plan), seeds: aimingAt(), declared: true },
    tags: [...grouped(uses, (tag) => tag)]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([tag, group]) => ({ tag, title: titleOf(tag), seeds: group.length })),
  };
}
