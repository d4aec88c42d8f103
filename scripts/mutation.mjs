// Runs StrykerJS over the judge and the gates, or over the files that are given. Options go on to Stryker.
import fs from "node:fs";
import spawn from "cross-spawn";

/** Stryker has a folder of its own, so that `npm ci` does not pay for its 160 packages. */
const HOME = ".stryker";
/** Stryker 10 needs Node 22. */
const VERSION = "9.6.1";
const PACKAGES = ["@stryker-mutator/core", "@stryker-mutator/vitest-runner"];

function run(command, args, cwd) {
  const { status, error } = spawn.sync(command, args, { cwd, stdio: "inherit" });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

function install() {
  // Written last, so an install that was cut short is made again.
  const stamp = `${HOME}/installed-${VERSION}`;
  if (fs.existsSync(stamp)) return;
  fs.mkdirSync(HOME, { recursive: true });
  const dependencies = Object.fromEntries(PACKAGES.map((name) => [name, VERSION]));
  fs.writeFileSync(`${HOME}/package.json`, JSON.stringify({ private: true, dependencies }));
  // With no peers installed, the runner finds the project's own Vitest one folder up.
  run("npm", ["install", "--prefix", ".", "--legacy-peer-deps", "--ignore-scripts", "--no-audit", "--no-fund"], HOME);
  fs.writeFileSync(stamp, "");
}

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith("-"));
const files = firstOption < 0 ? args : args.slice(0, firstOption);
// Stryker would report success on a file that is not there. `file.ts:10-20` names a range of lines.
const unknown = files.find((file) => !fs.statSync(file.replace(/:[\d:-]+$/, ""), { throwIfNoEntry: false })?.isFile());
if (unknown) {
  console.error(`${unknown} is not a file. Give its path from the repository's root, as in src/gates/lock.ts.`);
  process.exit(2);
}

install();
run(process.execPath, [
  `${HOME}/node_modules/@stryker-mutator/core/bin/stryker.js`,
  "run",
  "scripts/mutation/stryker.config.mjs",
  ...(files.length ? ["--mutate", files.join(",")] : []),
  ...args.slice(files.length),
]);
