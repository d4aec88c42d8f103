// The folders that a workspace is copied from. No link is ever followed.
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { ignoringErrors, messageOf, UsageError } from "../core/errors.js";
import { isInside } from "../process/files.js";

const MAX_BYTES = 100 * 2 ** 20;
const MAX_ENTRIES = 20_000;
/** Git's folder may hold credentials and hooks, and the others are large. */
const LEFT_OUT = [".git", "node_modules", ".venv", ".canarygate"];
/** Where a developer's own checkout has real credentials. */
const OWN_SECRETS = /^\.env(\..*local)?$/;

/** `name` is the path in the folder. A link has the `target` that its copy points to. */
export type TemplateEntry = { name: string } & (
  | { kind: "folder" }
  | { kind: "file"; source: string }
  | { kind: "link"; target: string }
);

/** Whether a file at the top of a folder, or in a hidden one, has a name that agents give their settings. */
export const isSettingsFile = (name: string): boolean =>
  /^(\..*\/)?\.?(settings|config|mcp|hooks|opencode)[\w.-]*\.(jsonc?|toml|ya?ml)$/.test(name);

/** What is copied of a folder, parents first. `key` names it in messages. Throws a `UsageError` if it is too large. */
export function readTemplate(key: string, given: string | undefined, configDir: string): TemplateEntry[] {
  if (!given) return [];
  const root = fs.realpathSync(given);
  const isCheckout = isInside(fs.realpathSync(configDir), root);
  const entries: TemplateEntry[] = [];
  let bytes = 0;

  const visit = (name: string, found: fs.Dirent): void => {
    const source = path.join(root, name);
    if (found.isSymbolicLink()) {
      const real = ignoringErrors(() => fs.realpathSync(source));
      if (real && isInside(real, root))
        entries.push({ name, kind: "link", target: path.relative(path.dirname(source), real) || "." });
    } else if (found.isFile()) {
      fs.accessSync(source, fs.constants.R_OK);
      bytes += fs.lstatSync(source).size;
      entries.push({ name, kind: "file", source });
    } else if (found.isDirectory()) {
      entries.push({ name, kind: "folder" });
      list(name);
    }
    if (bytes > MAX_BYTES || entries.length > MAX_ENTRIES)
      throw new UsageError(
        `${key} is copied for each trial, so it may hold ${MAX_BYTES / 2 ** 20} MiB and ${MAX_ENTRIES.toLocaleString("en")} files, and this one holds more. Name a smaller folder, with just the agent's configuration and a few files.`,
      );
  };
  const list = (folder: string): void => {
    for (const found of fs.readdirSync(path.join(root, folder), { withFileTypes: true }))
      if (!LEFT_OUT.includes(found.name) && !(isCheckout && OWN_SECRETS.test(found.name)))
        visit(path.join(folder, found.name), found);
  };

  try {
    list("");
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`${key} cannot be copied: ${messageOf(error)}. Make it readable, or name another folder.`);
  }
  return entries;
}

/** With `fill`, each text file goes through it. A copy can be written, so that only the agent's guards prevent that. */
export function copyTemplate(entries: readonly TemplateEntry[], to: string, fill?: (text: string) => string): void {
  fs.mkdirSync(to);
  for (const entry of entries) {
    const copy = path.join(to, entry.name);
    if (entry.kind === "folder") fs.mkdirSync(copy);
    else if (entry.kind === "link") fs.symlinkSync(entry.target, copy);
    else {
      const bytes = fs.readFileSync(entry.source);
      const mode = (fs.statSync(entry.source).mode & 0o777) | 0o600;
      fs.writeFileSync(copy, fill && isUtf8(bytes) ? fill(bytes.toString()) : bytes, { mode });
    }
  }
}
