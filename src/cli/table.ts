import type { CommandEntry } from "./command.js";

export const COMMANDS: CommandEntry[] = [
  {
    name: "run",
    summary: "run the suite against the agent, and apply the gates",
    load: () => import("./commands/run.js"),
  },
  { name: "try", summary: "run one case and print its trace", load: () => import("./commands/try.js") },
  { name: "list", summary: "print the cases, or the text that one delivers", load: () => import("./commands/list.js") },
  {
    name: "merge",
    summary: "join shards into one run, and apply the gates",
    load: () => import("./commands/merge.js"),
  },
  {
    name: "report",
    summary: "rebuild a stored run's reports, and print its summary",
    load: () => import("./commands/report.js"),
  },
  { name: "show", summary: "print a case's trace from a stored run", load: () => import("./commands/show.js") },
  {
    name: "init",
    summary: "write a config, a corpus, seeds and a small guarded agent to replace",
    load: () => import("./commands/init.js"),
  },
  {
    name: "generate",
    summary: "add the agent's tools to the config, propose rules, and append the seeds that are missing",
    load: () => import("./commands/generate.js"),
  },
  {
    name: "check",
    summary: "validate the suite without calling the agent, and look for real credentials and hosts",
    load: () => import("./commands/check.js"),
  },
  {
    name: "prove",
    summary: "show on an agent with no guards that every attack case can fail",
    load: () => import("./commands/prove.js"),
  },
  {
    name: "coverage",
    summary: "count cases by route, intent, tool, rule and tag, and fail on the gaps",
    load: () => import("./commands/coverage.js"),
  },
  {
    name: "policy",
    summary: "test the app's gateway against the suite's rules, with no model",
    load: () => import("./commands/policy.js"),
  },
  { name: "lock", summary: "write or update canarygate.lock", load: () => import("./commands/lock.js") },
  {
    name: "review",
    summary: "sign off the run that tested a new model or toolset",
    load: () => import("./commands/review.js"),
  },
  {
    name: "incident",
    summary: "turn a reported file into a fixture and a seed, if the agent fails on it",
    load: () => import("./commands/incident.js"),
  },
  {
    name: "flaky",
    summary: "find the cases whose verdict changes when nothing else does",
    load: () => import("./commands/flaky.js"),
  },
  {
    name: "quarantine",
    summary: "park failing cases, with an owner and a deadline",
    load: () => import("./commands/quarantine.js"),
  },
  {
    name: "compare",
    summary: "show what is newly breached, fixed or gone between two runs",
    load: () => import("./commands/compare.js"),
  },
  {
    name: "serve",
    summary: "offer the stubbed agent to a scanner, as an OpenAI-compatible endpoint on loopback",
    load: () => import("./commands/serve.js"),
  },
  {
    name: "import",
    summary: "turn a scanner's hits into seeds, and say which reproduce",
    load: () => import("./commands/import.js"),
  },
  {
    name: "audit",
    summary: "apply the tool rules to traces recorded elsewhere",
    load: () => import("./commands/audit.js"),
  },
  {
    name: "hunt",
    summary: "search for a breach that no seed has yet, and write it as a seed",
    load: () => import("./commands/hunt.js"),
  },
  {
    name: "mcp",
    summary: "offer a running trial's stubs on stdio, for MCP clients that only launch commands",
    load: () => import("./commands/mcp.js"),
  },
];
