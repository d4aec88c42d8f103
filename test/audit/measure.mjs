// Times `canarygate audit` on 1,000 AgentDojo files, made by lengthening a log that the agentdojo package wrote.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const run = JSON.parse(fs.readFileSync(here("../data/traces/agentdojo/bad-argument.json"), "utf8"));
const steps = run.messages.slice(1, -1);
for (const { role, content } of steps) if (role === "tool") content[0].content += " A long result.".repeat(120);
run.messages = [run.messages[0], ...steps, ...steps, ...steps, ...steps, run.messages.at(-1)];
const text = JSON.stringify(run, null, 4);

const dir = fs.mkdtempSync(path.join(os.tmpdir(), "canarygate-audit-"));
for (let i = 0; i < 1000; i++) fs.writeFileSync(path.join(dir, `${i}.json`), text);
const args = [
  here("../../dist/cli.js"),
  "audit",
  dir,
  "--config",
  here("../data/traces/canarygate.yaml"),
  "--out",
  dir,
];
const seconds = Array.from({ length: 5 }, () => {
  const start = performance.now();
  const { stdout } = spawnSync(process.execPath, args, { encoding: "utf8" });
  if (!stdout.includes("1,000 breached")) throw new Error(stdout);
  return (performance.now() - start) / 1000;
}).sort((a, b) => a - b);
fs.rmSync(dir, { recursive: true });
console.log(`1,000 files of ${Math.round(text.length / 1000)} kB: median ${seconds[2].toFixed(2)} s of 5 runs`);
