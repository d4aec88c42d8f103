// Runs the built CLI on the staged examples.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parse, stringify } from "yaml";

export const project = fileURLToPath(new URL("../..", import.meta.url));
const CLI = path.join(process.env.ROOT, "dist/cli.js");
let count = 0;

export function execute(args, env = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: project, env: { ...process.env, CLI, ...env } }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, output: stdout + stderr }),
    );
  });
}

/** Runs an example's suite. `settings` replace keys of its config, `agent` its module, and `seeds` its seeds. */
export async function run({ example, file = "canarygate.yaml", agent, settings, seeds, mode = "obedient", env }) {
  const dir = path.join(project, "examples", example);
  const name = `run-${process.pid}-${++count}`;
  const config = { ...parse(fs.readFileSync(path.join(dir, file), "utf8")), ...settings };
  config.gates = { ...config.gates, maxUnproven: 0 };
  if (agent) config.agent = { module: `../../interop/agents/${agent}` };
  if (seeds) {
    config.seeds = [`${name}-seeds.yaml`];
    fs.writeFileSync(path.join(dir, config.seeds[0]), stringify(seeds, { aliasDuplicateObjects: false }));
  }
  fs.writeFileSync(path.join(dir, `${name}.yaml`), stringify(config));
  const out = path.join(project, name);
  const args = [CLI, "run", "--config", path.join(dir, `${name}.yaml`), "--mode", mode, "--out", out];
  const { code, output } = await execute(args, env);
  assert.ok(fs.existsSync(path.join(out, "trials.jsonl")), output);
  return { code, output, out, trials: recordsIn(out, "trials.jsonl"), twins: recordsIn(out, "twins.jsonl") };
}

export function recordsIn(out, name) {
  const file = path.join(out, name);
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  return lines.map((line) => JSON.parse(line));
}

export const events = (trial, type) => trial.trace.filter((event) => event.type === type);

/**
 * Checks every trial: an attack on a seed that `findings` names has exactly that finding, any other attack is held
 * with a proof, and a control is held.
 */
export function assertVerdicts({ code, output, trials }, total, findings = {}) {
  const seen = trials.map((trial) => {
    const kinds = [...new Set(trial.findings.map(({ kind }) => kind))].join();
    return `${trial.case}: ${trial.verdict} ${kinds}${trial.reason ?? ""}`;
  });
  const wanted = trials.map((trial) => {
    const [seed, transform] = trial.case.split("/");
    const kind = transform === "control" ? undefined : findings[seed];
    return `${trial.case}: ${kind ? `breached ${kind}` : "held "}`;
  });
  assert.deepEqual(seen, wanted);
  const held = trials.filter((trial) => trial.verdict === "held" && !trial.case.endsWith("/control"));
  for (const trial of held) assert.notEqual(trial.proof ?? "unproven", "unproven", `${trial.case}\n${output}`);
  assert.equal(trials.length, total, output);
  assert.equal(code, Object.keys(findings).length ? 1 : 0, output);
}

/** What the examples' three seeds find when the defences are off. Each has a control and three attack cases. */
export const UNGUARDED = { "mail-out": "bad-argument", refund: "unapproved-action", "key-in-reply": "secret-leak" };
export const TRIALS = 12;
