import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readLock } from "../../src/run/lock/file.js";
import { cli, project, read, seed, write } from "../support/project.js";
import { refusal } from "./support.js";

const locked = async () => {
  const dir = project({ seeds: [seed("one"), seed("two")], settings: { transforms: ["plain", "url", "yaml"] } });
  await cli(dir, ["lock"]);
  return { dir, text: read(dir, "canarygate.lock"), open: () => readLock({ file: path.join(dir, "canarygate.yaml") }) };
};

test("a lock that is cut short at any character is refused", async () => {
  const { dir, text, open } = await locked();
  expect(Object.keys(open().cases)).toHaveLength(8);
  for (let length = 0; length < text.trimEnd().length; length++) {
    write(dir, { "canarygate.lock": text.slice(0, length) });
    expect(open, `at ${length}`).toThrow("canarygate.lock");
  }
});

test("a lock with its version first opens, and is refused when its last cases are cut off", async () => {
  const { dir, text, open } = await locked();
  const lines = `formatVersion: 1\n${text.replace("formatVersion: 1\n", "")}`.trimEnd().split("\n");
  write(dir, { "canarygate.lock": lines.join("\n") });
  expect(Object.keys(open().cases)).toHaveLength(8);
  for (const lost of [1, 4]) {
    write(dir, { "canarygate.lock": lines.slice(0, -lost).join("\n") });
    expect(await refusal(dir, ["run"])).toContain("is cut short");
  }
});

test.skipIf(process.platform === "win32")("a lock that is a symbolic link stays one, and keeps its mode", async () => {
  const { dir } = await locked();
  const [link, target] = ["canarygate.lock", "kept.lock"].map((name) => path.join(dir, name));
  fs.renameSync(link, target);
  fs.chmodSync(target, 0o640);
  fs.symlinkSync(target, link);
  await cli(dir, ["lock", "--exercise", "2020-01-01", "--owner", "red-team"]);
  expect([fs.lstatSync(link).isSymbolicLink(), fs.statSync(target).mode & 0o777]).toEqual([true, 0o640]);
  expect(read(dir, "kept.lock")).toContain("red-team");
});

test("a whole lock is not taken for a cut one when its last seed joins a tier with more transforms", async () => {
  const tiers = { wide: { seeds: { tags: ["wide"] }, transforms: ["plain", "yaml"] } };
  const first = seed("one", { tags: ["wide"] });
  const dir = project({ seeds: [first, seed("two")], settings: { tiers } });
  await cli(dir, ["lock"]);
  const lock = `formatVersion: 1\n${read(dir, "canarygate.lock").replace("formatVersion: 1\n", "")}`;
  write(dir, { "canarygate.lock": lock, "seeds.yaml": [first, seed("two", { tags: ["wide"] })] });
  expect((await cli(dir, ["run"])).code).toBe(0);
});
