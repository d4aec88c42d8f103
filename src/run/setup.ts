// What a run tests, as its reports name it.
import path from "node:path";
import { attackedRules } from "../attacks/rules.js";
import { type CaseEntry, originsOf } from "../cases/catalogue.js";
import type { Setup } from "../core/run.js";
import type { AgentConfig, Suite } from "../core/suite.js";
import { commitOf, repositoryOf } from "../process/git.js";
import { shownPath } from "../suite/paths.js";
import { fingerprint } from "./fingerprint.js";

const MOST_WORDS = 3;
/** A usual subcommand, or a script. Any other word may be a credential. */
const PLAIN_WORD = /^(?:run|exec|start|dev|serve|[\w./-]+\.(?:[cm]?[jt]s|py|sh|rb|go|php|jar))$/;

function programName([program = "", ...rest]: readonly string[]): string {
  const words = rest.slice(0, MOST_WORDS - 1).map((word) => (path.isAbsolute(word) ? path.basename(word) : word));
  const end = words.findIndex((word) => !PLAIN_WORD.test(word));
  const kept = end < 0 ? words : words.slice(0, end);
  return [path.basename(program), ...kept, ...(kept.length < rest.length ? ["…"] : [])].join(" ");
}

function agentName(agent: AgentConfig): string {
  if (agent.kind === "module") return `the module ${shownPath(agent.path)}`;
  if (agent.kind === "command") return `the command ${programName(agent.command)}`;
  // Any part of an address but its host may be a credential.
  const host = URL.parse(agent.url)?.host;
  const service = host && !host.includes("$") ? `the service at ${host}` : "a service over HTTP";
  return agent.start ? `${service}, started by ${programName(agent.start.command)}` : service;
}

export function setupOf(suite: Suite, cases: readonly CaseEntry[]): Setup {
  const root = repositoryOf(suite.dir);
  return {
    agent: agentName(suite.agent),
    // CI checks a repository out in many places.
    suiteId: fingerprint(root ? [path.basename(root), shownPath(suite.file, root)] : suite.file),
    commit: root ? commitOf(root) : undefined,
    seeds: suite.seeds.length,
    rules: attackedRules(
      suite,
      [...originsOf(cases)].map(({ seed }) => seed),
    ),
    canaryTool: suite.canary.tool,
    sealed: suite.sealed,
  };
}
