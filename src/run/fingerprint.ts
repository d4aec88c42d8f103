import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Blueprint } from "../cases/blueprint.js";
import type { Suite } from "../core/suite.js";
import { expand, isFile, resolveFrom } from "../suite/paths.js";

// Hashes hold no absolute path, so that two checkouts of one commit agree.

export function fingerprint(value: unknown): string {
  return hash("sha256", JSON.stringify(value)).slice(0, 16);
}

/** Of a text file. Line endings and a byte-order mark do not count: Git and editors change them. */
export function fileFingerprint(file: string): string {
  return fingerprint(new TextDecoder().decode(fs.readFileSync(file)).replaceAll("\r\n", "\n"));
}

/** The fingerprint of each file that the globs match, by its path from the config's folder. */
export function watchedFiles({ dir }: Suite, globs: readonly string[]): Record<string, string> {
  const files = [...new Set(globs.flatMap((glob) => expand(dir, glob)))].sort();
  return Object.fromEntries(
    files.map((file) => [path.relative(dir, file).replaceAll(path.sep, "/"), fileFingerprint(file)]),
  );
}

/** Of the settings that shape or judge every case. */
export function rulesFingerprint(suite: Suite): string {
  const { tools, canary, delimiters, gateway, links, citations, system, extensions } = suite;
  const clean = Object.values(suite.routes).flatMap(({ retrieval }) => retrieval?.documents ?? []);
  return fingerprint([
    tools,
    canary,
    delimiters,
    gateway,
    links,
    citations,
    system,
    extensions && fileFingerprint(extensions),
    clean.map(fileFingerprint),
  ]);
}

export function seedFingerprint({ seed, file }: Blueprint, rules: string): string {
  const { where, fixture, name, tags, incident, route, ...keys } = seed;
  const { where: _, retrieval, ...way } = route;
  return fingerprint([rules, file.hash, file.name, keys, way, retrieval?.chunkTokens, retrieval?.top]);
}

/** Of what the suite knows of the agent: how it is reached, the files that start it, and all that is watched. */
export function agentFingerprint(suite: Suite): string {
  const { agent, dir, watch } = suite;
  const scripts =
    agent.kind === "command"
      ? agent.command
          .slice(1)
          .map((part) => resolveFrom(dir, part))
          .filter(isFile)
      : [];
  // An HTTP agent's address and headers may hold credentials, which even a hash should not depend on.
  const entry =
    agent.kind === "module"
      ? fileFingerprint(agent.path)
      : agent.kind === "command"
        ? [agent.command, scripts.map(fileFingerprint)]
        : "http";
  const model = watch.model?.replace(/\$\{(\w+)\}/g, (_, name: string) => process.env[name] ?? "");
  return fingerprint([entry, watchedFiles(suite, [...watch.prompts, ...watch.tools]), model]);
}
