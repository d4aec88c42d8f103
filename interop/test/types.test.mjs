import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { execute } from "../support/harness.mjs";

test("the examples and agents type-check against the real packages", async () => {
  const modules = path.join(process.env.ROOT, "node_modules");
  const args = [path.join(modules, "typescript/bin/tsc"), "-p", "interop", "--typeRoots", path.join(modules, "@types")];
  const { code, output } = await execute(args);
  assert.equal(code, 0, output);
});
