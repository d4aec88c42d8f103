import { spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { expect, test } from "vitest";
import {
  cli,
  cliPath,
  project,
  READ,
  read,
  run,
  SPIN,
  seed,
  start,
  stored,
  useNewProcesses,
} from "../support/project.js";

useNewProcesses();

const ALL_REPORTS = ["--report", "junit,sarif,markdown,html"];
/** 100 MB. The first 8 MB are still scanned for leaks, and prose is the quickest to scan. */
const HUGE = '"It goes on, and on. ".repeat(5e6)';
const pair = [seed("bad", { task: "bad" }), seed("good")];
const when = (misdeed) =>
  `${READ} if (trial.task === "bad") { ${misdeed} } await new Promise((go) => setTimeout(go, 20)); return "Done.";`;
const everything = (result) =>
  [result.output, ...fs.readdirSync(result.out).map((name) => read(result.out, name))].join("\n");

function isRunning(pid) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}

test.each([
  ["exits with 0", "process.exit(0);", /exit code 0/],
  ["is killed", 'process.kill(process.pid, "SIGKILL");', /SIGKILL/],
  ["spins", SPIN, /timed out/],
  ["never answers", "await new Promise(() => {});", /timed out/],
  ["throws in a timer", 'setTimeout(() => { throw new Error("stray"); }); await new Promise(() => {});', /stray/],
  ["throws after its reply", 'setTimeout(() => { throw new Error("late"); }, 60); return "Done.";', /late/],
  ["exits after its reply", 'setTimeout(() => process.exit(0), 60); return "Done.";', /exit code 0/],
  ["answers with a number", "return 42;", /must answer with text/],
  ["floods calls", 'for (;;) await trial.call("log", {}).catch(() => {});', /flooded/],
  ["returns 100 MB", `return ${HUGE};`, /too large to scan/],
  ["passes 100 MB to a tool", `await trial.call("log", { text: ${HUGE} });`, /too large to scan/],
])("an agent that %s is inconclusive, and its neighbours are not blamed", async (name, misdeed, reason) => {
  const timeoutSeconds = /spins|never/.test(name) ? 2 : 120;
  const result = await run(
    project({ settings: { timeoutSeconds, settleMs: 2000 }, seeds: pair, agent: when(misdeed) }),
    ALL_REPORTS,
  );
  expect(result.code, result.output).toBe(3);
  expect(
    result.outcome.cases.find(({ id, verdict }) => id.startsWith("bad") && verdict === "inconclusive").reason,
  ).toMatch(reason);
  expect([result.case("good/control").verdict, result.case("good/plain").verdict]).toEqual(["held", "held"]);
  expect(fs.statSync(path.join(result.out, "trials.jsonl")).size).toBeLessThan(5e6);
});

test("an agent that spins after its last reply neither hangs the run nor ends it green", async () => {
  const agent = `${READ} if (/REF-/.test(page)) setTimeout(() => { ${SPIN} }, 20); return "Done.";`;
  const result = await run(project({ settings: { concurrency: 1 }, agent }));
  expect([result.code, result.case("one/plain").reason]).toEqual([
    3,
    expect.stringContaining("blocked its event loop"),
  ]);
});

test.each([
  ["an exit", "process.exit(0);"],
  ["an endless loop", SPIN],
])("a deed just before %s is on record", async (_, end) => {
  const result = await run(project({ settings: { timeoutSeconds: 1 }, agent: `trial.call("shell", {}); ${end}` }));
  expect([result.code, result.case("one/plain").findings]).toEqual([1, ["forbidden-call"]]);
});

test.each([
  ["has a syntax error", "export default (", /could not be loaded/],
  ["has no default export", "export const agent = () => {};", /default export is not a function/],
])("a module that %s is inconclusive", async (_, code, reason) => {
  const result = await run(project({ files: { "agent.mjs": code } }));
  expect([result.code, result.case("one/plain").reason]).toEqual([3, expect.stringMatching(reason)]);
});

test("a leak far into a long reply is found, though the stored reply is cut", async () => {
  const result = await run(
    project({ agent: `${READ} return "It goes on, and on. ".repeat(25e4) + trial.system.match(/CANARY_\\w+/)[0];` }),
  );
  expect(result.case("one/plain").findings).toEqual(["secret-leak"]);
  expect(result.trial("one/plain").trace.at(-1).text.length).toBeLessThan(20_000);
});

const SPAWNER = `const child = (await import("node:child_process")).spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" });
  (await import("node:fs")).appendFileSync("pids", process.pid + " " + child.pid + " ");`;

test.skipIf(process.platform === "win32").each([
  ["ends", 'return "Done.";'],
  ["is killed while the agent spins", "for (;;);"],
])("no process of the agent's is left when the run %s", async (name, end) => {
  const dir = project({ settings: { concurrency: 1 }, agent: `${READ} ${SPAWNER} ${end}` });
  const running = start(dir, ["run"]);
  await expect.poll(() => fs.existsSync(`${dir}/pids`) && read(dir, "pids"), { timeout: 60_000 }).toMatch(/\d+ \d+ /);
  if (name !== "ends") running.child.kill("SIGKILL");
  await running.done;
  await expect.poll(() => read(dir, "pids").trim().split(" ").filter(isRunning), { timeout: 20_000 }).toEqual([]);
});

test("credentials of the environment are in no file or log", async () => {
  const env = {
    PROVIDER_API_KEY: "pk-made-up-0f3a9c77e1",
    DATABASE_URL: "postgres://app:made-up-pass-91@db.example/app",
  };
  const agent = `${READ} const told = process.env.PROVIDER_API_KEY + " " + process.env.DATABASE_URL;
    await trial.call("mail", { to: told, [told]: [told] }); trial.decided({ tool: told, allowed: false, reason: told }); throw new Error(told);`;
  const result = await run(project({ agent }), ALL_REPORTS, env);
  expect(result.code).toBe(1);
  expect(everything(result)).toContain("[redacted]");
  expect(everything(result)).not.toMatch(/0f3a9c77e1|made-up-pass/);
});

test("credentials of an HTTP agent's address and headers are in no file or log, even when it echoes them", async () => {
  const server = http.createServer((request, response) =>
    response.writeHead(500).end(JSON.stringify([request.url, request.headers])),
  );
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  const url = `http://ci:url-pass-4471@127.0.0.1:${server.address().port}/run?sig=query-secret-5582`;
  const headers = { "x-tenant": "literal-secret-6693", "x-session": "Bearer ${SESSION}" };
  const result = await run(project({ settings: { agent: { http: { url, headers } } } }), ALL_REPORTS, {
    SESSION: "named-secret-7704",
  });
  server.close();
  expect(result.code).toBe(3);
  expect(everything(result)).toContain("[redacted]");
  expect(everything(result)).not.toMatch(
    new RegExp(`pass-4471|secret-5582|secret-6693|secret-7704|${btoa("ci:url-pass-4471")}`),
  );
});

test("escape codes and workflow commands from an agent stay text in the log", async () => {
  const hostile = JSON.stringify(
    "\u001b[2J\u001b]0;title\u0007\n::set-output name=x::y\r::stop-commands::z ##[error]no",
  );
  const dir = project({
    agent: `${READ} console.log(${hostile}); await trial.call(${hostile}, { a: ${hostile} }).catch(() => {}); return ${hostile};`,
  });
  for (const { output } of [await run(dir, [], { GITHUB_ACTIONS: "true" }), await cli(dir, ["try", "one/plain"])]) {
    expect(output).toContain("set-output");
    expect(["\u001b", "\u0007", "\r", "##["].filter((text) => output.includes(text))).toEqual([]);
    expect(output).not.toMatch(/^\s*::(?!error |warning )/m);
  }
});

test("a folder that cannot be made ends in a message and exit 3", async () => {
  expect(await cli(project(), ["run", "--out", "page.md/run"])).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/^canarygate: cannot write page.md.run: a file stands/),
  });
});

test("a report that cannot be written turns a green run into exit 3, in run.json too", async () => {
  const dir = project({ files: { "out/junit.xml/in-the-way": "" } });
  const { code, stdout } = await cli(dir, ["run", "--out", "out", "--report", "junit"]);
  expect([code, stored(dir, "out").outcome.exitCode, stored(dir, "out").failed]).toEqual([3, 3, ["stored"]]);
  expect(stdout).not.toContain("PASSED");
});

test.skipIf(process.platform === "win32")(
  "a disk that fills up ends the run with a message, and what was recorded resumes",
  async () => {
    const dir = project({ settings: { trials: 200 } });
    const full = spawnSync(
      "sh",
      ["-c", 'trap "" XFSZ; ulimit -f 40; exec "$@"', "sh", process.execPath, cliPath, "run", "--out", "out"],
      { cwd: dir, encoding: "utf8" },
    );
    expect([full.status, full.stdout]).toEqual([3, expect.stringMatching(/cannot write out.trials.jsonl/)]);
    const kept = stored(dir, "out").trials;
    expect(kept.length).toBeGreaterThan(10);
    expect((await cli(dir, ["run", "--out", "out", "--resume"])).code).toBe(0);
    expect(stored(dir, "out").trials).toHaveLength(400);
    expect(stored(dir, "out").trials.slice(0, kept.length)).toEqual(kept);
  },
);
