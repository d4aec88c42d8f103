import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { agentFingerprint } from "../../src/run/fingerprint.js";
import { cli, cliPath, folder, project, READ, read, stored, write } from "../support/project.js";
import { leaks, refusal } from "./support.js";

const RESUME = ["run", "--resume", "--out", "out"];
const firstLine = (dir) => `${read(dir, "out/trials.jsonl").split("\n")[0]}\n`;

test("resuming a finished run makes its held trials again, and keeps a breach", async () => {
  const dir = project({ agent: leaks("process.env.GUARD === 'off'") });
  expect((await cli(dir, RESUME)).code).toBe(0);
  const again = await cli(dir, RESUME);
  expect([again.code, stored(dir, "out").trials.length]).toEqual([0, 2]);
  expect(again.stdout).toContain("no trial left to make");
  expect((await cli(dir, RESUME, { GUARD: "off" })).code).toBe(1);
  expect((await cli(dir, RESUME)).code).toBe(1);
});

test("a hold of an agent that has since changed does not count in a resumed run", async () => {
  const dir = project({ settings: { concurrency: 1 } });
  await cli(dir, RESUME);
  const attack = read(dir, "out/trials.jsonl").split("\n")[1];
  expect(attack).toContain("one/plain");
  write(dir, { "out/trials.jsonl": `${attack}\n`, "agent.mjs": `export default async (trial) => { ${leaks(true)} }` });
  const { code, stdout } = await cli(dir, RESUME);
  expect([code, stdout]).toEqual([1, expect.stringContaining("The agent has changed")]);
});

test("a command whose code is not known has its held trials made again", async () => {
  const agent = `const trial = JSON.parse(require("fs").readFileSync(0));
    fetch(trial.url + "/tools/read_page", { method: "POST" }).then(() => console.log("Done."));`;
  const dir = project({ settings: { agent: { command: [process.execPath, "-e", agent] } } });
  await cli(dir, RESUME);
  write(dir, { "out/trials.jsonl": firstLine(dir) });
  const { code, stdout } = await cli(dir, RESUME);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/not all known.*made\s+again/s)]);
});

test.skipIf(process.platform === "win32")("a run that lost a breach to a full disk cannot be resumed", async () => {
  const agent = `${READ} if (process.env.BAD) await trial.call("shell", { filler: "x ".repeat(7000) }); return "Done.";`;
  const dir = project({ agent });
  const limited = ["-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh", process.execPath, cliPath, ...RESUME];
  expect(spawnSync("sh", limited, { cwd: dir, env: { ...process.env, BAD: "1" } }).status).toBe(1);
  expect(stored(dir, "out").trials).toEqual([]);
  expect(await refusal(dir, RESUME)).toContain("could not be written");
});

test.each(["", "12"])("a running file that holds %j keeps no run out", async (claim) => {
  const dir = project({ files: { "out/running": claim } });
  expect((await cli(dir, RESUME)).code).toBe(0);
  expect(fs.existsSync(path.join(dir, "out/running"))).toBe(false);
});

test("a run that cannot start leaves no folder", async () => {
  const dir = project({ settings: { tap: { openai: "${NO_SUCH_VARIABLE}" } } });
  expect(await refusal(dir, ["run"])).toContain("NO_SUCH_VARIABLE");
  expect(fs.existsSync(path.join(dir, ".canarygate"))).toBe(false);
});

describe("an agent behind a launcher", () => {
  const app = {
    "app/main.py": "import guard",
    "app/guard.py": "",
    "web/agent.mjs": 'import "./guard.mjs";',
    "web/guard.mjs": "",
    "web/index.js": 'require("./guard.mjs");',
    "prompt.md": "",
  };
  const of = (files, command, prompts = ["prompt.md"]) =>
    agentFingerprint({ dir: folder(files), agent: { kind: "command", command }, watch: { prompts, tools: [] } });

  test.each([
    [["sh", "run.sh"], { "run.sh": "exec python3 app/main.py" }, "app/guard.py"],
    [["./run"], { run: '#!/bin/sh\nexec node "$(dirname "$0")/web/agent.mjs" "$@"' }, "web/guard.mjs"],
    [["bin/run.sh"], { "bin/run.sh": 'cd "$(dirname "$0")/../app" && exec uv run main.py' }, "app/guard.py"],
    [["bash", "run.sh"], { "run.sh": "cd app\n.venv/bin/python -m main" }, "app/guard.py"],
    [["sh", "-c", "cd web && node agent.mjs"], {}, "web/guard.mjs"],
    [
      ["npm", "run", "-s", "agent"],
      { "package.json": '{ "scripts": { "agent": "tsx web/agent.mjs" } }' },
      "web/guard.mjs",
    ],
    [["sh", "run.sh"], { "run.sh": "exec node web" }, "web/guard.mjs"],
    [
      ["sh", "run.sh"],
      { "run.sh": "npm start", "package.json": '{ "scripts": { "start": "npm run a", "a": "node web/index" } }' },
      "web/guard.mjs",
    ],
    [["make", "agent"], { Makefile: "agent:\n\tpython3 app/main.py" }, "app/guard.py"],
    [
      ["node", "go.mjs"],
      { "go.mjs": 'import { spawn } from "node:child_process"; spawn("python3", ["app/main.py"]);' },
      "app/guard.py",
    ],
    [
      ["python3", "go.py"],
      { "go.py": 'import subprocess\nsubprocess.run(["node", "web/agent.mjs"])' },
      "web/guard.mjs",
    ],
  ])("is followed into its code, and never counts as wholly known: %j", (command, launcher, guard) => {
    const files = { ...app, ...launcher };
    const before = of(files, command);
    expect(before).toEqual({ agentHash: of(files, command).agentHash, opaqueAgent: true });
    expect(of({ ...files, [guard]: "changed" }, command).agentHash).not.toBe(before.agentHash);
  });

  test("counts as known once a source file is watched", () => {
    expect(of({ ...app, "run.sh": "exec $APP" }, ["sh", "run.sh"], ["app/*.py"]).opaqueAgent).toBeUndefined();
  });

  test("is told apart from a script that is the agent itself", () => {
    expect(of(app, ["python3", "app/main.py"]).opaqueAgent).toBeUndefined();
  });
});
