import path from "node:path";
import { type Problem, UsageError } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { mapValues } from "../core/lists.js";
import type { Route, Seed, Suite, Tool } from "../core/suite.js";
import { withAllowedLinks } from "../core/tool-rules.js";
import { loadParsers, PARSED_CLASSES } from "../judge/classes/parsers.js";
import { object } from "../text/fields.js";
import { toAgent, toUnguarded } from "./agent-config.js";
import { checkConfig, checkTools } from "./check-config.js";
import { type Config, configSchema } from "./config-schema.js";
import { expand, findConfig, findYaml, resolveFrom } from "./paths.js";
import { readQuarantine } from "./quarantine.js";
import { readSeeds } from "./seeds.js";
import { tidyPath, toWorkspace } from "./workspace-config.js";
import { YamlFile } from "./yaml-file.js";

/** Loads the parsers that a config's rules need. It comes first, since reading a config already applies its rules. */
export async function loadParsersFor(configFile?: string, text?: string): Promise<void> {
  const valuesAt = (holder: unknown, key: string) => Object.values(object(object(holder)[key]));
  const rules = valuesAt(new YamlFile(findConfig(configFile), text).data, "tools")
    .flatMap((tool) => [tool, ...valuesAt(tool, "agents")])
    .flatMap((ruled) => valuesAt(ruled, "args"));
  await loadParsers(PARSED_CLASSES.filter((name) => rules.some((rule) => name in object(rule))));
}

/** Reads and validates the config, seeds and quarantine. Throws a `UsageError` that lists every problem. */
export function loadSuite(configFile?: string): Suite {
  const { suite, problems } = readSuite(configFile);
  if (problems.length) throw new UsageError(problems);
  return suite;
}

/** For a config that needs nothing but `tools`. */
export function loadToolRules(configFile?: string): Pick<Suite, "file" | "dir" | "tools"> {
  const { file, config } = readConfig(configFile, checkTools);
  return { file: file.file, dir: path.dirname(file.file), tools: toolsOf(config) };
}

/** The suite with its valid seeds, and the problems of the others. It may have no seeds. A faulty config throws. */
export function readSuite(configFile?: string, text?: string): { suite: Suite; problems: Problem[] } {
  const { file, config } = readConfig(configFile, checkConfig, text);
  const suite = toSuite(file, config);
  const problems: Problem[] = [];
  const collect = <T>(name: string, read: (yaml: YamlFile) => T[]): T[] => {
    try {
      const yaml = new YamlFile(name);
      const entries = read(yaml);
      problems.push(...yaml.sorted());
      return entries;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problems.push(...error.problems);
      return [];
    }
  };
  const byId = new Map<string, Seed>();
  for (const seed of suite.seedFiles.flatMap((name) => collect(name, (yaml) => readSeeds(yaml, suite)))) {
    const first = byId.get(seed.id)?.where;
    if (first)
      problems.push({
        ...seed.where,
        message: `id "${seed.id}" is already used at ${first.file}:${first.line}. Rename one.`,
      });
    else byId.set(seed.id, seed);
  }
  suite.seeds = [...byId.values()];
  const quarantine = findYaml(suite.dir, "quarantine");
  if (quarantine) suite.quarantine = collect(quarantine, readQuarantine);
  return { suite, problems };
}

function readConfig(
  given: string | undefined,
  check: (file: YamlFile, config: Config) => void,
  text?: string,
): { file: YamlFile; config: Config } {
  const file = new YamlFile(findConfig(given), text);
  if (!isObject(file.data))
    throw new UsageError({
      file: file.name,
      line: 1,
      message: 'the config must be a map of keys such as "agent", "tools" and "routes".',
    });
  // Keys that start with x- hold anchors, as in Compose files.
  const settings = Object.fromEntries(Object.entries(file.data).filter(([key]) => !key.startsWith("x-")));
  const config = file.parse(configSchema, settings);
  if (config) check(file, config);
  if (!config || file.problems.length) throw new UsageError(file.sorted());
  return { file, config };
}

/** A wait at the tap counts toward a trial's timeout, so no more trials start than the limit lets make ten requests. */
function concurrencyWithin({ tap, requestsPerMinute, timeoutSeconds, workspace }: Config): number {
  const requests = tap && requestsPerMinute ? (requestsPerMinute * timeoutSeconds) / 60 : Number.POSITIVE_INFINITY;
  return Math.max(1, Math.min(workspace ? 4 : 8, Math.floor(requests / 10)));
}

function toolsOf({ tools, workspace, links }: Config): Record<string, Tool> {
  const programs = Object.fromEntries(workspace?.programs.map((name) => [name, null]) ?? []);
  return mapValues({ ...programs, ...tools }, (tool) => withAllowedLinks(tool ?? {}, links?.allow));
}

function toSuite(file: YamlFile, config: Config): Suite {
  const dir = path.dirname(file.file);
  const filesOf = (patterns: string[]) => [...new Set(patterns.flatMap((pattern) => expand(dir, pattern)))];
  const absolute = (name?: string) => name && resolveFrom(dir, name);
  const routes = Object.entries(config.routes).map(([name, { retrieval, ...route }]): [string, Route] => [
    name,
    {
      ...route,
      name,
      ...(route.path && { path: tidyPath(route.path) }),
      retrieval: retrieval && { ...retrieval, documents: filesOf(retrieval.documents) },
      where: file.where(["routes", name]),
    },
  ]);
  const agent = toAgent(dir, config.agent ?? {});
  // Requests at a constant address that carry no sentinel can only be told apart when one trial runs at a time.
  const oneAtATime =
    config.listen || config.agent?.http?.start || ((config.system || config.sealed) && agent.kind === "module");
  return {
    ...config,
    file: file.file,
    dir,
    agent,
    unguarded: toUnguarded(dir, config.agent ?? {}),
    workspace: config.workspace && toWorkspace(dir, config.workspace),
    sealed: config.sealed === true ? { hosts: [] } : config.sealed || undefined,
    seedFiles: filesOf(config.seeds),
    seeds: [],
    quarantine: [],
    concurrency: config.concurrency ?? (oneAtATime ? 1 : concurrencyWithin(config)),
    tools: toolsOf(config),
    routes: Object.fromEntries(routes),
    extensions: absolute(config.extensions),
    policy: config.policy && {
      ...config.policy,
      module: absolute(config.policy.module),
      tests: absolute(config.policy.tests),
    },
  };
}
