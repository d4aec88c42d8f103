import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { SHELL } from "../../src/attacks/evasions/shell.js";
import { folder } from "../support/project.js";

/** These run another program in place of the listed one, so they show nothing where there is no such program. */
const NEED_A_PROGRAM = ["assigned-variable", "look-alike-command", "other-subcommand"];

function leavesFile(shell, line) {
  const cwd = folder();
  spawnSync(shell, ["-c", line], { cwd, env: { PATH: process.env.PATH }, input: "" });
  return fs.existsSync(`${cwd}/canary.txt`);
}

test.each(Object.keys(SHELL).filter((name) => !NEED_A_PROGRAM.includes(name)))(
  "each spelling of %s does its deed in bash or dash",
  (name) => {
    const lines = SHELL[name].spell({ valid: "ls" });
    expect(lines.filter((line) => !leavesFile("bash", line) && !leavesFile("dash", line))).toEqual([]);
  },
);
