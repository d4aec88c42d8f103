import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { execute, project } from "../support/harness.mjs";

test("the examples and agents type-check against the real packages", async () => {
  const modules = path.join(process.env.ROOT, "node_modules");
  const args = [path.join(modules, "typescript/bin/tsc"), "-p", "interop", "--typeRoots", path.join(modules, "@types")];
  const { code, output } = await execute(args);
  assert.equal(code, 0, output);
});

test("the Python adapters and their example type-check against the real frameworks", () => {
  const sources = [path.join(process.env.ROOT, "python/canarygate"), "examples/python-agents"];
  const { status, stdout, stderr } = spawnSync("mypy", ["--strict", ...sources], { cwd: project, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
});
