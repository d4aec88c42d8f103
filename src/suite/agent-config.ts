// Turns the config's `agent` into the agent and its unguarded form.
import path from "node:path";
import { mapValues } from "../core/lists.js";
import type { AgentConfig } from "../core/suite.js";
import type { Config } from "./config-schema.js";
import { resolveFrom } from "./paths.js";

type Written = NonNullable<Config["agent"]>;

/** As in an import, any other name is a package's or one of tsconfig's `paths`. */
export const namesFile = (name: string): boolean => name.startsWith(".") || path.isAbsolute(name);

export function toAgent(dir: string, { module, python, alias, command, env = [], http }: Written): AgentConfig {
  if (http) {
    const { start, ...endpoint } = http;
    return { kind: "http", ...endpoint, ...(start && { start: { command: start, env } }) };
  }
  if (command) return { kind: "command", command, env };
  const pairs = Object.entries(alias ?? {}).map(([name, file]) => [
    namesFile(name) ? resolveFrom(dir, name) : name,
    resolveFrom(dir, file),
  ]);
  return {
    kind: "module",
    path: resolveFrom(dir, module ?? ""),
    ...(python && { python }),
    ...(pairs.length > 0 && { alias: Object.fromEntries(pairs) }),
  };
}

/** It keeps whatever it does not set anew. An alias above all: without it, the real thing would run with no guard. */
export function toUnguarded(dir: string, { unguarded, ...guarded }: Written): AgentConfig | undefined {
  if (!unguarded) return undefined;
  const { module, command, http, env = {} } = unguarded;
  const way =
    module || command
      ? { module, command, env: guarded.env, python: guarded.python }
      : { ...guarded, http: guarded.http && { ...guarded.http, ...http } };
  const agent = toAgent(dir, { ...way, alias: { ...guarded.alias, ...unguarded.alias } });
  const variables = mapValues(env, String);
  if (agent.kind !== "http") return { ...agent, variables };
  return agent.start && { ...agent, start: { ...agent.start, variables } };
}
