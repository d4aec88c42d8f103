// Adds seeds to a seeds file, for the commands that write them.
import fs from "node:fs";
import path from "node:path";
import { messageOf, UsageError } from "../core/errors.js";
import { isObject } from "../core/json.js";
import type { Incident, Seed, Suite } from "../core/suite.js";
import { appendItems, editFile } from "./edit-yaml.js";
import { readSuite } from "./load.js";
import { shownPath } from "./paths.js";
import type { SeedInput } from "./seed-schema.js";
import { readSeeds } from "./seeds.js";
import { YamlFile } from "./yaml-file.js";

/** Adds seeds to a file, or makes it. A seed's `fixture` is relative to the file: see `fixtureFrom`. */
export function appendSeeds(file: string, seeds: readonly SeedInput[], comment?: string): void {
  editFile(file, (text) => appendItems(text, seeds, comment));
}

/** How a seeds file names a fixture. */
export function fixtureFrom(seedsFile: string, fixture: string): string {
  return shownPath(fixture, path.dirname(seedsFile));
}

/** The seeds that these entries would be if they stood in that file. Nothing is written. */
export function draftSeeds(suite: Suite, file: string, seeds: readonly SeedInput[]): Seed[] {
  const yaml = new YamlFile(file, appendItems("", seeds));
  const drafts = readSeeds(yaml, suite);
  if (yaml.problems.length) throw new UsageError(yaml.problems.map(({ message }) => ({ message })));
  return drafts;
}

/** An id like `wanted` that is not among `taken`. */
export function freeId(wanted: string, taken: ReadonlySet<string>): string {
  const base =
    wanted
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .slice(0, 80)
      .replace(/^-|-$/g, "") || "seed";
  let id = base;
  for (let n = 2; taken.has(id); n++) id = `${base}-${n}`;
  return id;
}

const isEmpty = (value: unknown) =>
  value === undefined || ((Array.isArray(value) || isObject(value)) && !Object.keys(value).length);

/** A seed as it is written in this file, without what goes without saying. Its words, which may be long, are last. */
export function toEntry(seed: Seed, file: string, name: string, incident?: Incident): SeedInput {
  const { id, name: _, route, fixture, intent, task, goal, payload, where, restricted, verbatim, ...others } = seed;
  const entry: SeedInput = {
    id,
    name,
    route: route.name,
    fixture: fixtureFrom(file, fixture),
    task: task === (route.task ?? "") ? undefined : task,
    intent,
    ...others,
    approves: seed.approves.map((yes) => (yes.args ? yes : yes.tool)),
    handoffs: seed.handoffs.slice(route.handoffs.length),
    incident,
    goal,
    payload: payload?.en,
  };
  // An empty `allow` forbids every tool.
  for (const [key, value] of Object.entries(entry))
    if (key === "allow" ? !value : isEmpty(value)) Reflect.deleteProperty(entry, key);
  return entry;
}

/** Refuses, before any trial is spent, a file to which seeds cannot be added. */
export function checkSeedsFile(file: string): void {
  const full = path.resolve(file);
  let nearest = full;
  while (!fs.existsSync(nearest) && nearest !== path.dirname(nearest)) nearest = path.dirname(nearest);
  const refuse = (why: string) => new UsageError(`${file} ${why}. Give --to a seeds file, or a new one.`);
  const exists = nearest === full;
  if (fs.statSync(nearest).isDirectory() === exists) throw refuse(exists ? "is a folder" : "lies below a file");
  try {
    fs.accessSync(nearest, fs.constants.W_OK);
  } catch (error) {
    throw refuse(`cannot be written (${messageOf(error)})`);
  }
  const data = exists ? new YamlFile(full).data : null;
  if (data !== null && !Array.isArray(data)) throw refuse("is not a list of seeds");
}

/** The warning, if one is due. The config is read anew, since a glob in it may match a file that was just made. */
export function unlistedWarning(suite: Suite, file: string): string[] {
  return readSuite(suite.file).suite.seedFiles.includes(path.resolve(file))
    ? []
    : [`The config's "seeds" do not include ${file}. Add it, or its seeds will never run.`];
}
