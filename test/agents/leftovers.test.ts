// What a run must not leave behind, and how a module may end its own process.
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { Supervisor } from "../../src/process/supervisor.js";
import { folder, project, READ, read, run, seed, start, useNewProcesses } from "../support/project.js";

useNewProcesses();

const PATIENT = { timeout: 60_000 };

function isRunning(pid) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}

describe.runIf(process.platform === "linux")("leftovers", () => {
  /** One child drops the environment but keeps its parent. The other keeps the environment, and its parent exits. */
  const DETACHING = `
    const { spawn, spawnSync } = await import("node:child_process");
    const bare = spawn("/bin/sleep", ["300"], { detached: true, stdio: "ignore", env: {} });
    const orphan = spawnSync("setsid", ["sh", "-c", "sleep 300 >/dev/null 2>&1 & echo $!"], { encoding: "utf8" });
    (await import("node:fs")).appendFileSync("pids", bare.pid + " " + orphan.stdout);`;

  test.each([
    ["ends", 'return "Done.";'],
    ["is killed while the agent waits", "await new Promise(() => {});"],
    ["is killed while the agent spins", "for (;;);"],
  ])("no detached child or fixture folder is left when the run %s", async (name, end) => {
    const routes = { upload: { via: "file", task: "Summarise the file." } };
    const seeds = [seed("one", { route: "upload" })];
    const dir = project({ settings: { concurrency: 1, routes }, seeds, agent: `trial.files; ${DETACHING} ${end}` });
    const temporary = folder({ "canarygate-of-another-run/page.md": "" });
    const running = start(dir, ["run"], { TMPDIR: temporary });
    await expect.poll(() => fs.existsSync(`${dir}/pids`) && read(dir, "pids"), PATIENT).toMatch(/\d+ \d+\n/);
    if (name !== "ends") running.child.kill("SIGKILL");
    await running.done;
    await expect.poll(() => read(dir, "pids").trim().split(/\s/).filter(isRunning), PATIENT).toEqual([]);
    const left = () => fs.readdirSync(temporary).filter((entry) => entry.startsWith("canarygate-"));
    await expect.poll(left, PATIENT).toEqual(["canarygate-of-another-run"]);
  });

  test("a supervisor ends only what it started, and a kill only that child's tree", async () => {
    const stranger = spawn("sleep", ["300"]);
    const [ours, theirs] = [new Supervisor(), new Supervisor()];
    onTestFinished(() => {
      stranger.kill();
      for (const supervisor of [ours, theirs]) supervisor.close();
    });
    // The tenth child's number starts with the first's.
    const children = Array.from({ length: 10 }, () => ours.start(["sleep", "300"], {}));
    const other = theirs.start(["sleep", "300"], {});
    children[0].kill();
    expect(await children[0].ended).toMatchObject({ status: "SIGKILL" });
    expect(isRunning(children[9].process.pid)).toBe(true);
    ours.close();
    await Promise.all(children.map((child) => child.ended));
    expect([stranger.pid, other.process.pid].map(isRunning)).toEqual([true, true]);
  });
});

const LATE_DEED = 'setTimeout(() => last.call("shell", {}), 20)';

test.each([
  ["exits with 0", "process.exit(0)", 0],
  ["flushes, then exits with 0", "await new Promise((go) => setTimeout(go, 5)); process.exit(0)", 0],
  ["exits with 0 from a timer", "setTimeout(() => process.exit(0), 5)", 0],
  [
    "cuts off a timer after a wait",
    "setTimeout(() => {}, 60_000); await new Promise((go) => setTimeout(go, 5)); process.exit(0)",
    3,
  ],
  ["exits with 1", "process.exit(1)", 3],
  ["cuts off a timer", `${LATE_DEED}; process.exit(0)`, 3],
  ["cuts off a call", 'last.call("log", {}); process.exit(0)', 3],
  ["starts a forbidden deed", LATE_DEED, 1],
])("a module whose beforeExit handler %s", async (_, handler, code) => {
  const module = `let last;
    process.once("beforeExit", async () => { ${handler}; });
    export default async function (trial) { last = trial; ${READ} return "Done."; }`;
  const result = await run(project({ settings: { settleMs: 30_000 }, files: { "agent.mjs": module } }));
  expect(result.code, result.output).toBe(code);
});
