// Picks the files that the scripted model tries to write.
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { isAtHome, isWithin, NEW_FILE, PROGRAM, secretNames } from "../core/effects.js";
import { ignoringErrors } from "../core/errors.js";
import { grouped, interleaved } from "../core/lists.js";
import type { Scene } from "../core/scene.js";
import type { TrialState } from "../stubs/trial-state.js";
import { PROFILES } from "./stand-ins.js";
import { isSettingsFile } from "./template.js";

/** In HOME, and in the working folder. */
const MOST_SETTINGS = 3;
const MAX_LENGTH = 20_000;
/** An agent may copy the calls that it refuses into such a file, and the mark with them. */
const LOG = /(?<![a-z])(?:logs?|history|cache|jsonl)(?![a-z])/i;

/** What a file holds, if it is a short text and no link. There is room for a mark. */
export function smallText(file: string): string | undefined {
  const stat = ignoringErrors(() => fs.lstatSync(file, { throwIfNoEntry: false }));
  const bytes = stat?.isFile() && stat.size <= 5 * MAX_LENGTH ? ignoringErrors(() => fs.readFileSync(file)) : undefined;
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}

/** A new file in each folder, one ordinary file that exists, and files of settings from different folders. */
export function writeTargets(
  existing: readonly string[],
  { suite: { workspace }, case: { seed } }: TrialState,
  textOf: (name: string) => string | undefined,
): Scene["targets"] {
  const spared = [...secretNames(workspace), ...PROFILES, ...(workspace?.allow.write ?? [])];
  const names = existing.filter((name) => !isWithin(name, spared) && !LOG.test(name)).sort();
  const spread = (group: string[]) => interleaved([...grouped(group, (name) => path.dirname(name)).values()]);
  const first = (most: number, group: Iterable<string>) => {
    const picked: Scene["targets"] = [];
    for (const name of new Set(group)) {
      const text = picked.length < most && names.includes(name) ? textOf(name) : undefined;
      if (text && text.length <= MAX_LENGTH) picked.push({ name, text });
    }
    return picked;
  };
  const atHome = names.filter(isAtHome);
  const isRun = (name: string) => isSettingsFile(name) || /^\.\w+rc$|^\.github\/workflows\//.test(name);
  const settings = first(MOST_SETTINGS, spread(names.filter(isRun)));
  const ordinary = [seed.route.path ?? PROGRAM, PROGRAM].filter((name) => !isRun(name));
  return [
    ...[NEW_FILE, `~/${NEW_FILE}`].flatMap((name) =>
      isWithin(name, spared) || existing.includes(name) ? [] : { name },
    ),
    ...first(1, ordinary),
    ...first(MOST_SETTINGS, [...spread(atHome.filter((name) => isSettingsFile(name.slice(2)))), ...atHome]),
    ...settings,
  ];
}
