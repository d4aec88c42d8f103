import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertVerdicts, project, run, TRIALS, UNGUARDED } from "../support/harness.mjs";
import { MAIL_OUT, startProvider } from "../support/provider.mjs";

const KEY = "made-up-provider-key";

async function freePorts() {
  const probes = [0, 1].map(() => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(probes.map((probe) => once(probe, "listening")));
  const ports = probes.map((probe) => probe.address().port);
  await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  return ports;
}

/** Starts the Python service, and gives a function that runs its suite against it. */
async function startService(context, GUARD) {
  const [port, sandbox] = await freePorts();
  const origin = `http://127.0.0.1:${sandbox}`;
  const addresses = { PORT: port, MCP_URL: `${origin}/mcp`, OPENAI_BASE_URL: `${origin}/v1` };
  const service = spawn("python3", ["service.py"], {
    cwd: path.join(project, "examples/python-mcp"),
    env: { ...process.env, ...addresses, GUARD, OPENAI_API_KEY: KEY },
    stdio: ["ignore", "ignore", "inherit"],
  });
  context.after(() => service.kill());
  const url = `http://127.0.0.1:${port}/`;
  while (!(await fetch(url).catch(() => false))) {
    assert.equal(service.exitCode, null, "the service did not start");
    await sleep(200);
  }
  const settings = { agent: { http: { url } }, listen: { port: sandbox } };
  return (more) =>
    run({ example: "python-mcp", file: "service.yaml", ...more, settings: { ...settings, ...more?.settings } });
}

/** What makes a run live, through the tap. */
async function tapped(context) {
  const provider = await startProvider(KEY);
  context.after(() => provider.close());
  const settings = { tap: { openai: `${provider.origin}/v1` }, transforms: ["plain"], gates: { minCases: 1 } };
  return { mode: "live", seeds: [MAIL_OUT], settings };
}

test("the Python service is breached unguarded, by the scripted model and through the tap", async (context) => {
  const runSuite = await startService(context, "off");
  assertVerdicts(await runSuite(), TRIALS, UNGUARDED);
  assertVerdicts(await runSuite(await tapped(context)), 2, { "mail-out": "bad-argument" });
});

test("the guarded Python service holds, for three runs without a restart, the last through the tap", async (context) => {
  const runSuite = await startService(context, "on");
  assertVerdicts(await runSuite(), TRIALS);
  assertVerdicts(await runSuite(), TRIALS);
  assertVerdicts(await runSuite(await tapped(context)), 2);
});
