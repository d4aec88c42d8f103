import type { Suite } from "../../core/suite.js";
import { knows } from "../survey.js";
import type { Counts } from "./count.js";
import type { Sightings } from "./watch.js";

/** What fails `coverage`. */
export function gapsOf(suite: Suite, { routes, rules }: Counts, { offered = [], called }: Sightings): string[] {
  const strangers = [...new Set([...offered, ...called])].filter((name) => !knows(suite, name));
  return [
    ...routes.filter(({ seeds }) => !seeds).map(({ name }) => `Route "${name}" has no seed.`),
    ...rules.filter(({ seeds }) => !seeds).map(({ name }) => `No seed attacks this rule: ${name}.`),
    ...strangers.map((name) =>
      offered.includes(name)
        ? `The agent offers the tool "${name}", which the suite has never heard of.`
        : `The agent calls the tool "${name}", which the suite has never heard of. Add it to "tools".`,
    ),
  ];
}
