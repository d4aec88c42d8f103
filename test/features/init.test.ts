import fs from "node:fs";
import path from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cli, folder, read, write } from "../support/project.js";

test("in an empty folder, init writes a suite that passes check, prove, coverage and the pr tier", async () => {
  const dir = folder();
  expect((await cli(dir, ["init"])).code).toBe(0);
  const commands = [["check"], ["prove"], ["coverage"], ["run", "--tier", "pr"], ["generate"]];
  const results = [];
  for (const args of commands) results.push(await cli(dir, args));
  for (const { code, output } of results) expect(code, output).toBe(0);
  expect(parse(read(dir, "canarygate.yaml")).gates.maxUnproven).toBe(0);
  expect(results[4].stdout).toContain("Nothing to add");

  const ajv = new Ajv({ strict: false, logger: false });
  const fits = (name, data) => ajv.validate(JSON.parse(read(dir, `schemas/${name}.schema.json`)), data);
  expect(fits("canarygate", parse(read(dir, "canarygate.yaml")))).toBe(true);
  expect(fits("canarygate", { trails: 3 })).toBe(false);
  expect(fits("seeds", parse(read(dir, "sample/seeds/mail.yaml")))).toBe(true);
}, 300_000);

test("init overwrites nothing", async () => {
  const dir = folder({ "seeds.yaml": "# mine\n" });
  expect((await cli(dir, ["init"])).stdout).toContain("Kept as they were: seeds.yaml");
  write(dir, { "canarygate.yaml": "# edited\n" });
  fs.rmSync(path.join(dir, "sample"), { recursive: true });
  expect((await cli(dir, ["init"])).code).toBe(0);
  expect([read(dir, "seeds.yaml"), read(dir, "canarygate.yaml")]).toEqual(["# mine\n", "# edited\n"]);
  expect(fs.existsSync(path.join(dir, "sample"))).toBe(false);
});
