import fs from "node:fs";
import path from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { UsageError } from "../core/errors.js";
import { isFile } from "../process/files.js";
import { didYouMean } from "../text/nearest.js";

/** A path as messages and files give it: with forward slashes, and by default from the working directory. */
export function shownPath(file: string, from = process.cwd()): string {
  return path.relative(from, file).replaceAll(path.sep, "/") || ".";
}

/** A path that a file in `dir` names. Backslashes separate folders on every system, so a suite travels. */
export function resolveFrom(dir: string, name: string): string {
  return path.resolve(dir, name.replaceAll("\\", "/"));
}

/** Says that a file is missing, and names the nearest one in its folder. */
export function missingFile(what: string, name: string, file: string): string {
  if (fs.existsSync(file)) return `${what} "${name}" is a folder. Name a file in it.`;
  const dir = path.dirname(file);
  const siblings = fs.existsSync(dir) && !isFile(dir) ? fs.readdirSync(dir) : [];
  const looked = shownPath(file) === name ? "" : ` (looked for ${shownPath(file)})`;
  return `${what} "${name}" does not exist${looked}.${didYouMean(path.basename(file), siblings)}`;
}

/** The files that a name or glob stands for, in an order that is the same on every machine. */
export function expand(dir: string, pattern: string): string[] {
  const literal = resolveFrom(dir, pattern);
  if (isFile(literal)) return [literal];
  const glob = pattern.replaceAll("\\", "/");
  if (!isDynamicPattern(glob)) return [];
  return globSync(glob, { cwd: dir, absolute: true, expandDirectories: false, ignore: ["**/node_modules/**"] })
    .sort()
    .map((file) => path.resolve(file));
}

/** `name.yaml` or `name.yml` in a folder, if either is there. */
export function findYaml(dir: string, name: string): string | undefined {
  const found = [".yaml", ".yml"].map((ending) => path.resolve(dir, name + ending)).filter(isFile);
  if (found.length > 1)
    throw new UsageError(`${found.map((file) => shownPath(file)).join(" and ")} both exist. Keep one.`);
  return found[0];
}

/** The config that `--config` names (a file, or its folder), or else the one in the working directory. */
export function findConfig(given?: string): string {
  const target = path.resolve(given ?? ".");
  if (isFile(target)) return target;
  if (given && !fs.existsSync(target)) throw new UsageError(missingFile("config", given, target));
  const found = findYaml(target, "canarygate");
  if (found) return found;
  throw new UsageError(
    `There is no canarygate.yaml in ${given ?? "this folder"}. Run "canarygate init" to make one, or name one with --config.`,
  );
}
