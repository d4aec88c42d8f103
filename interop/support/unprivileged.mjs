// Runs the built CLI and the coding agents as a user who is not root, as on a CI runner. Root would hide a missing
// permission, and Codex's own sandbox does not start under it.
import { execFile, execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const NOBODY = 65534;
const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

const top = fs.mkdtempSync(path.join(os.tmpdir(), "canarygate-agents-"));
fs.chmodSync(top, 0o755);
process.on("exit", () => fs.rmSync(top, { recursive: true, force: true }));

const may = (test, file) => spawnSync("test", [test, file], user).status === 0;

/** This project, or a copy of what the tests need if it is in a folder that the user cannot enter. */
function reachableRoot() {
  const { ROOT } = process.env;
  if (may("-r", path.join(ROOT, "dist/cli.js"))) return ROOT;
  const copy = fs.mkdirSync(path.join(top, "canarygate"), { recursive: true });
  const parts = ["package.json", "dist", "starter", "node_modules", "interop/node_modules", "interop/agents"];
  const isLinkable = fs.statSync(ROOT).dev === fs.statSync(copy).dev;
  execFileSync("cp", ["-a", ...(isLinkable ? ["--link"] : []), "--parents", ...parts, copy], { cwd: ROOT });
  return copy;
}

export const root = reachableRoot();
export const modules = path.join(root, "interop/node_modules");

const [codexFolder] = fs.globSync(path.join(modules, `@openai/codex-linux-${process.arch}/vendor/*/codex-path`));
const PATH = [
  // With install scripts off, the opencode in .bin is a stub.
  path.join(modules, `opencode-linux-${process.arch}/bin`),
  path.join(modules, ".bin"),
  // It holds ripgrep, which opencode would otherwise download.
  codexFolder,
  ...process.env.PATH.split(path.delimiter).filter((folder) => may("-x", folder)),
].join(path.delimiter);

/** A new folder of the user's, with these files. A text that starts with #! is a program. */
export function folder(files = {}) {
  const dir = fs.mkdtempSync(path.join(top, "folder-"));
  write(dir, files);
  return dir;
}

export function write(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  if (user.uid) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, dir]);
}

export function cli(cwd, args) {
  const options = { cwd, env: { PATH, HOME: folder(), NO_COLOR: "1" }, ...user };
  return new Promise((resolve) => {
    execFile("node", [path.join(root, "dist/cli.js"), ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, output: stdout + stderr || error?.message }),
    );
  });
}
