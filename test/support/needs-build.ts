import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const TESTS = fileURLToPath(new URL("..", import.meta.url));
const CLI_HELPER = path.join(TESTS, "support", "project.ts");
const IMPORT = /\b(?:from|import)\s*\(?"(\.[^"]+|canarygate(?:\/[^"]+)?)"/g;

/** Whether a test file imports `support/project.ts` or the package "canarygate", itself or through a helper. */
export function needsBuild(testFile) {
  const files = new Set([testFile]);
  for (const file of files) {
    for (const [, name] of fs.readFileSync(file, "utf8").matchAll(IMPORT)) {
      if (name.startsWith("canarygate")) return true;
      const imported = path.resolve(path.dirname(file), name.replace(/\.js$/, ".ts"));
      if (imported.startsWith(TESTS) && fs.existsSync(imported)) files.add(imported);
    }
  }
  return files.has(CLI_HELPER);
}
