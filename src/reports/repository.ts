import fs from "node:fs";
import path from "node:path";

/** A run's paths start where it did. GitHub reads them from the repository's root, whatever a step's working directory. */
export function repositoryPath(file: string): string {
  const root = process.env.GITHUB_WORKSPACE;
  if (!root || !fs.existsSync(file)) return file;
  const segments = path.relative(root, file).split(path.sep);
  return segments[0] === ".." ? file : segments.join("/");
}
