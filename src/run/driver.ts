import type { LinkOptions } from "../agents/module-link.js";
import type { AgentDriver } from "../core/agent.js";
import type { Mode, Suite } from "../core/suite.js";
import type { SandboxServer } from "../sandbox/server.js";

/** However short a trial's time limit is, a large app may take this long to import. */
const LOAD_SECONDS = 30;

/** The driver for a suite's agent, loaded on demand. `suite` has its variables filled in. */
export async function openDriver(
  suite: Suite,
  mode: Mode,
  server: SandboxServer | undefined,
  hooks: Pick<LinkOptions, "find" | "onOutput">,
): Promise<AgentDriver> {
  const { agent } = suite;
  if (agent.kind === "http") return (await import("../agents/http.js")).httpAgent(agent);
  if (agent.kind === "command")
    return (await import("../agents/command.js")).commandAgent(agent, suite.dir, {
      placeholderKeys: mode === "obedient",
    });
  const { CANARYGATE_KEY, ...env } = process.env;
  if (server && (mode === "obedient" || suite.tap))
    Object.assign(env, { OPENAI_BASE_URL: server.constant.openai, ANTHROPIC_BASE_URL: server.constant.anthropic });
  // The providers' SDKs insist on a key. The scripted model needs none, so the real ones stay out of it.
  if (mode === "obedient") Object.assign(env, { OPENAI_API_KEY: "scripted", ANTHROPIC_API_KEY: "scripted" });
  const { moduleAgent } = await import("../agents/module.js");
  return moduleAgent({
    ...hooks,
    path: agent.path,
    env,
    withholdStderr: suite.seeds.some((seed) => seed.restricted),
    settleMs: suite.settleMs,
    loadSeconds: Math.max(LOAD_SECONDS, suite.timeoutSeconds),
  });
}
