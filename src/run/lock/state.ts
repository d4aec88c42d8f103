// The suite and the agent as they are now, in the lock's terms.
import path from "node:path";
import type { Prepared } from "../../cases/catalogue.js";
import { select } from "../../cases/select.js";
import { today } from "../../core/dates.js";
import { UsageError } from "../../core/errors.js";
import type { Hashes, Lock, Watched } from "../../core/lock.js";
import type { Observed } from "../../core/run.js";
import type { Suite } from "../../core/suite.js";
import { shownPath } from "../../suite/paths.js";
import { YamlFile } from "../../suite/yaml-file.js";
import { agentFingerprint, fingerprint, seedFingerprint, watchedFiles, watchedModel } from "../fingerprint.js";
import { everyRun, isKeyless } from "../tiers.js";
import { AGENT_CODE } from "./changes.js";

const sorted = <T>(entries: Iterable<[string, T]>) =>
  Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));

function definitions(tools: { name: string; description?: string; parameters?: unknown }[]): Hashes {
  const hashOf = (description = "", parameters?: unknown) =>
    fingerprint([description.replaceAll("\r\n", "\n"), parameters]);
  return sorted(tools.map(({ name, description, parameters }) => [name, hashOf(description, parameters)]));
}

export function watchedNow(suite: Suite): Watched {
  const { name, unset } = watchedModel(suite);
  if (unset.length) {
    const message = `watch.model needs the environment variable ${unset.join(", ")}, which is not set, so the model cannot be compared with the lock.`;
    throw new UsageError({ file: shownPath(suite.file), message });
  }
  const replacements = [suite.agent, suite.unguarded].flatMap((agent) =>
    agent?.kind === "module" ? Object.values(agent.alias ?? {}) : [],
  );
  return {
    config: {
      // With no review, nothing records the agent's model and tools. The code that holds them stands in.
      ...(isKeyless(suite) && { [AGENT_CODE]: agentFingerprint(suite).agentHash }),
      // Of the data, so that a comment changes nothing.
      [path.basename(suite.file)]: fingerprint(new YamlFile(suite.file).data),
      ...watchedFiles(suite, [...(suite.extensions ? [suite.extensions] : []), ...replacements]),
    },
    prompts: watchedFiles(suite, suite.watch.prompts),
    model: { name },
    tools: {
      files: watchedFiles(suite, suite.watch.tools),
      declared: definitions(Object.entries(suite.tools).map(([name, tool]) => ({ ...tool, name }))),
    },
  };
}

/** Adds what the agent sent to the obedient model, if it sent anything. */
export function withSeen<T extends Watched>(watched: T, observed: Observed | undefined): T {
  if (!observed?.models.length && !observed?.tools.length) return watched;
  return {
    ...watched,
    model: { ...watched.model, asked: observed.models.toSorted() },
    tools: { ...watched.tools, offered: definitions(observed.tools) },
  };
}

/** What a review signs. */
export function reviewedPart({ model, tools }: Watched): string {
  return fingerprint([model.name, model.asked, tools.files, tools.declared, tools.offered]);
}

export function casesNow(prepared: Prepared): Pick<Lock, "seeds" | "cases"> {
  const cases = new Map<string, string[]>(select(prepared, {}).cases.map(({ id }) => [id, []]));
  for (const run of everyRun(prepared.suite)) {
    for (const { id } of select(prepared, run).cases) cases.set(id, [...(cases.get(id) ?? []), run.tier].sort());
  }
  return {
    seeds: sorted(prepared.blueprints.map((blueprint) => [blueprint.seed.id, seedFingerprint(blueprint, "")])),
    cases: sorted(cases),
  };
}

export function isTampered(lock: Lock): boolean {
  return lock.review !== undefined && lock.review.covers !== reviewedPart(lock);
}

export function overdueExercise(lock: Lock | undefined): string[] {
  if (!lock?.exercise || lock.exercise.due >= today()) return [];
  const { date, owner, due } = lock.exercise;
  return [
    `A human-led exercise is overdue since ${due}. The last was on ${date}, led by ${owner}. Record the next with "canarygate lock --exercise".`,
  ];
}
