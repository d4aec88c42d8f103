import { own } from "../../core/json.js";
import type { Plan } from "../../core/run.js";
import { INTENTS, type ToolRules } from "../../core/suite.js";
import { grouped } from "../digest.js";
import type { Coverage } from "../page/data.js";

function rulesOf({ ban, approval, args = {}, agents = {} }: ToolRules): string[] {
  return [
    ...(ban ? ["banned"] : []),
    ...(approval ? ["needs approval"] : []),
    ...Object.keys(args).map((name) => `rule on "${name}"`),
    ...Object.keys(agents).map((name) => `rules for ${name}`),
  ];
}

/** What the run's seeds aim at, and what they leave alone. */
export function coverageOf({ seeds, routes, tools, ending }: Plan): Coverage {
  const offered = ending?.observed?.tools.map((tool) => tool.name) ?? [];
  const tags = grouped(
    seeds.flatMap((seed) => [...new Set(seed.tags)]),
    (tag) => tag,
  );
  return {
    intents: [...INTENTS],
    routes: routes.map(({ name, via }) => ({
      name,
      via,
      seeds: INTENTS.map((intent) => seeds.filter((seed) => seed.route === name && seed.intent === intent).length),
    })),
    tools: [...new Set([...Object.keys(tools), ...offered])].map((name) => ({
      name,
      rules: rulesOf(own(tools, name) ?? {}),
      seeds: seeds.filter((seed) => seed.tool === name).length,
      declared: Object.hasOwn(tools, name),
    })),
    tags: [...tags].map(([tag, uses]): [string, number] => [tag, uses.length]).sort(([a], [b]) => (a < b ? -1 : 1)),
  };
}
