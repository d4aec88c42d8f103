import type { CommandEntry } from "../command.js";

export const commands: CommandEntry[] = [
  {
    name: "init",
    summary: "write a config, a corpus, seeds and a small guarded agent to replace",
    load: () => import("../commands/init.js"),
  },
  {
    name: "generate",
    summary: "add the agent's tools to the config, propose rules, and append the seeds that are missing",
    load: () => import("../commands/generate.js"),
  },
  {
    name: "check",
    summary: "validate the suite without calling the agent, and look for real credentials and hosts",
    load: () => import("../commands/check.js"),
  },
  {
    name: "prove",
    summary: "show on an agent with no guards that every attack case can fail",
    load: () => import("../commands/prove.js"),
  },
  {
    name: "coverage",
    summary: "count cases by route, intent, tool, rule and tag, and fail on the gaps",
    load: () => import("../commands/coverage.js"),
  },
];
