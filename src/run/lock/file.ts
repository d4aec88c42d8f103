import fs from "node:fs";
import path from "node:path";
import { Document, visit } from "yaml";
import * as z from "zod";
import { UsageError } from "../../core/errors.js";
import { isObject } from "../../core/json.js";
import type { Lock } from "../../core/lock.js";
import { splitCaseId } from "../../core/run.js";
import type { Suite } from "../../core/suite.js";
import { writeWhole } from "../../store/write-whole.js";
import { date, text, texts } from "../../suite/fields.js";
import { strict } from "../../suite/issues.js";
import { shownPath } from "../../suite/paths.js";
import { readText, YamlFile } from "../../suite/yaml-file.js";

export const LOCK_VERSION = 1;

const hashes = z.record(text, text);

const lockSchema = strict({
  config: hashes,
  prompts: hashes,
  model: strict({ name: text.optional(), asked: texts.optional() }),
  tools: strict({ files: hashes, declared: hashes, offered: hashes.optional() }),
  review: strict({ by: text, date, run: text, covers: text }).optional(),
  exercise: strict({ date, owner: text, due: date }).optional(),
  seeds: hashes,
  cases: z.record(text, texts),
  // Written last, so that a lock that is cut short at any line lacks it.
  formatVersion: z.literal(LOCK_VERSION),
});

/** Beside the config and named after it, so that two configs in one folder have a lock each. */
export function lockFile({ file }: Pick<Suite, "file">): string {
  const { dir, name } = path.parse(file);
  return shownPath(path.join(dir, `${name}.lock`));
}

/** A lock that is there but cannot be read is an error: passing over it would switch its gates off. */
export function readLock(suite: Pick<Suite, "file">): Lock | undefined {
  const file = lockFile(suite);
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) return undefined;
  const refuse = (message: string) => new UsageError({ file, message });
  const source = readText(file);
  if (/^<{7} /m.test(source)) throw refuse('has a merge conflict. Take either side, then run "canarygate lock".');
  const yaml = new YamlFile(path.resolve(file), source);
  const version = isObject(yaml.data) ? yaml.data.formatVersion : undefined;
  if (typeof version !== "number")
    throw refuse(
      'is not a lock that canarygate wrote, or is cut short: its cases must be followed by "formatVersion". Restore it from version control.',
    );
  if (version > LOCK_VERSION)
    throw refuse(`has format version ${version}, and this canarygate reads up to ${LOCK_VERSION}. Upgrade canarygate.`);
  const lock = yaml.parse(lockSchema, yaml.data);
  yaml.throwIfFaulty();
  // A lock may also have its version first. Its cases then come last, and each of its seeds has some.
  const withCases = new Set(Object.keys(lock?.cases ?? {}).map((id) => splitCaseId(id).seed));
  const bare = Object.keys(lock?.seeds ?? {}).find((id) => !withCases.has(id));
  if (bare) throw refuse(`is cut short: it has no case of seed "${bare}". Restore it from version control.`);
  return lock;
}

/** One line a file, tool, seed and case, so that a diff shows each change alone. */
export function writeLock(suite: Pick<Suite, "file">, lock: Lock): void {
  const document = new Document(lockSchema.parse(lock), { aliasDuplicateObjects: false });
  document.commentBefore = ' Written by "canarygate lock" and "canarygate review". Commit it, and do not edit it.';
  visit(document, {
    Seq: (_, list) => {
      list.flow = true;
    },
  });
  writeWhole(lockFile(suite), document.toString({ lineWidth: 0, flowCollectionPadding: false }));
}
