import fs from "node:fs";
import path from "node:path";
import { Document, isCollection, isSeq, parseDocument, visit } from "yaml";
import { UsageError } from "../core/errors.js";
import type { Seed, Suite } from "../core/suite.js";
import type { SeedInput } from "./seed-schema.js";
import { readSeeds } from "./seeds.js";
import { readText, YamlFile } from "./yaml-file.js";

const INLINE_LENGTH = 90;

/** A map or list as YAML. Inside its entries, short maps and lists stand on one line. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Collection: (_, node, ancestors) => {
      const text = JSON.stringify(node);
      const depth = ancestors.filter(isCollection).length;
      if (depth > 1 && text.length < INLINE_LENGTH && !text.includes("\\n")) node.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}

/** Entries as a YAML list, with an empty line between them. */
export function toYamlList(entries: readonly object[]): string {
  return entries.map((entry) => toYaml([entry])).join("\n");
}

/** Adds entries to a file that holds a YAML list, or makes it. What is there, comments included, stays as it is. */
export function appendToList(file: string, entries: readonly object[], comment?: string): void {
  if (!entries.length) return;
  const before = fs.existsSync(file) ? readText(file) : "";
  const document = parseDocument(before, { merge: true });
  const list = document.contents;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (isSeq(list) && (list.flow || /^\.\.\.\s*$/m.test(before))) {
    // Text cannot be added after a closing bracket, so the list is written anew.
    list.flow = false;
    for (const entry of entries) document.add(document.createNode(entry));
    fs.writeFileSync(file, document.toString({ lineWidth: 0 }));
    return;
  }
  const indent = /^( *)- /m.exec(before)?.[1] ?? "";
  const heading = comment ? `${comment.replace(/^/gm, "# ")}\n` : "";
  const gap = before.trim() ? (before.endsWith("\n") ? "\n" : "\n\n") : "";
  const added = gap + (heading + toYamlList(entries)).replace(/(^|\n)(?=[^\n])/g, `$1${indent}`);
  fs.appendFileSync(file, before.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
}

/** A seed's `fixture` is relative to the file: see `fixtureFrom`. */
export function appendSeeds(file: string, seeds: readonly SeedInput[], comment?: string): void {
  appendToList(file, seeds, comment);
}

/** How a seeds file names a fixture. */
export function fixtureFrom(seedsFile: string, fixture: string): string {
  return path.relative(path.dirname(seedsFile), fixture).replaceAll(path.sep, "/");
}

/** The seeds that these entries would be if they stood in that file. Nothing is written. */
export function draftSeeds(suite: Suite, file: string, seeds: readonly SeedInput[]): Seed[] {
  const yaml = new YamlFile(file, toYamlList(seeds));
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
