// The ready-made CI files under actionlint and ShellCheck.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { action, gitlab, kubernetes, WORKFLOWS } from "../ci/files.js";
import { folder, read, root } from "../support/project.js";

function check(program, args, options) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8", ...options });
  if (error) throw new Error(`${program} must be on the PATH: ${error.message}`);
  return { status, output: stdout + stderr };
}

/** Lints the workflows where a user would put them, so that actionlint also reads the installed action. */
function actionlint(edit = (text) => text) {
  const dir = folder({
    "node_modules/canarygate/action.yml": read(root, "action.yml"),
    ".github/workflows/scanners.yml": read(root, "scanners/nightly.yml"),
    ...Object.fromEntries(
      WORKFLOWS.map((name) => [`.github/workflows/${name}`, edit(read(root, `examples/ci/github/${name}`))]),
    ),
  });
  fs.mkdirSync(path.join(dir, ".git"));
  return check("actionlint", ["-no-color"], { cwd: dir });
}

test("actionlint passes the workflows", () => {
  expect(actionlint()).toEqual({ status: 0, output: "" });
});

test("actionlint holds them to the action's inputs and outputs", () => {
  const { output } = actionlint((text) => text.replace("tier: pr", "teir: pr").replace("outputs.sarif", "outputs.x"));
  expect(output).toContain('input "teir" is not defined');
  expect(output).toContain('property "x" is not defined');
});

test.each([
  ...action.runs.steps.map(({ name, run }) => [name, "bash", run]),
  ...Object.entries(gitlab).flatMap(([name, { script }]) => (script ? [[name, "sh", script.join("\n")]] : [])),
  ["the Kubernetes Job", "sh", kubernetes.args[0]],
])("ShellCheck passes %s", (_, shell, input) => {
  expect(check("shellcheck", [`--shell=${shell}`, "--severity=warning", "-"], { input })).toEqual({
    status: 0,
    output: "",
  });
});
