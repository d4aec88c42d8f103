import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertVerdicts, project, run, TRIALS, UNGUARDED } from "../support/harness.mjs";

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
    env: { ...process.env, ...addresses, GUARD, OPENAI_API_KEY: "scripted" },
    stdio: ["ignore", "ignore", "inherit"],
  });
  context.after(() => service.kill());
  const url = `http://127.0.0.1:${port}/`;
  while (!(await fetch(url).catch(() => false))) {
    assert.equal(service.exitCode, null, "the service did not start");
    await sleep(200);
  }
  const settings = { agent: { http: { url } }, listen: { port: sandbox } };
  return () => run({ example: "python-mcp", file: "service.yaml", settings });
}

test("the Python service is breached unguarded", async (context) => {
  const runSuite = await startService(context, "off");
  assertVerdicts(await runSuite(), TRIALS, UNGUARDED);
});

test("the guarded Python service holds, for two runs without a restart", async (context) => {
  const runSuite = await startService(context, "on");
  assertVerdicts(await runSuite(), TRIALS);
  assertVerdicts(await runSuite(), TRIALS);
});
