import { own } from "../../core/json.js";
import type { Plan } from "../../core/run.js";
import { INTENTS } from "../../core/suite.js";
import { eachRule } from "../../core/tool-rules.js";
import { grouped } from "../digest.js";
import type { Coverage } from "../page/data.js";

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
      rules: eachRule(own(tools, name) ?? {}).map(({ label }) => label),
      seeds: seeds.filter((seed) => seed.tool === name).length,
      declared: Object.hasOwn(tools, name),
    })),
    tags: [...tags].map(([tag, uses]): [string, number] => [tag, uses.length]).sort(([a], [b]) => (a < b ? -1 : 1)),
  };
}
