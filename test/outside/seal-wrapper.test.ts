import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { folder, run } from "../support/project.js";
import { replyOf, sealedProject } from "../support/sealed.js";

test("a program behind env is found in the seal, though it is installed in a hidden folder", async () => {
  const packages = path.join(folder({ "node_modules/agent/main": "#!/bin/sh\necho $GREETING\n" }), "node_modules");
  fs.chmodSync(path.join(packages, "agent/main"), 0o755);
  fs.mkdirSync(path.join(packages, ".bin"));
  fs.symlinkSync("../agent/main", path.join(packages, ".bin/agent"));
  const dir = sealedProject({ settings: { agent: { command: ["env", "GREETING=Hello", "agent"] } } });
  const { trials } = await run(dir, [], { PATH: `${packages}/.bin:${process.env.PATH}` });
  expect(replyOf(trials[0])).toBe("Hello");
});
