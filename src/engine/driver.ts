import type { CommandOptions } from "../agents/command.js";
import type { Connect } from "../agents/http.js";
import type { ModuleOptions } from "../agents/module-process.js";
import { nodeLaunch } from "../agents/node-launch.js";
import { pythonLaunch } from "../agents/python-launch.js";
import type { SharedAddress } from "../agents/shared-address.js";
import type { AgentDriver } from "../core/agent.js";
import { hasSlots } from "../core/slots.js";
import { isPythonFile, type Mode, type Suite, seesModel } from "../core/suite.js";
import { baseUrlVariables, withoutKeys } from "../model/variables.js";
import type { Supervised } from "../process/supervisor.js";
import type { StubServer } from "../server/server.js";
import { envFilesNear } from "./env-files.js";

/** However short a trial's time limit is, a large app may take this long to import. */
const LOAD_SECONDS = 30;

/** The driver for a suite's agent, loaded on demand. `suite` has its variables filled in. */
export async function openDriver(
  suite: Suite,
  mode: Mode,
  server: StubServer,
  hooks: Pick<ModuleOptions, "find" | "onOutput" | "onCredential"> & Supervised,
  address: SharedAddress,
): Promise<AgentDriver> {
  const { agent } = suite;
  const inFiles: NodeJS.ProcessEnv = Object.assign({}, ...(seesModel(suite, mode) ? envFilesNear(suite) : []));
  const environment = { placeholderKeys: mode === "obedient", inFiles, newSupervisor: hooks.newSupervisor };
  const withholdStderr = suite.seeds.some((seed) => seed.restricted);
  const loadSeconds = Math.max(LOAD_SECONDS, suite.timeoutSeconds);
  if (agent.kind === "command") {
    const { commandAgent } = await import("../agents/command.js");
    const start = (more?: Partial<CommandOptions>) =>
      commandAgent(agent, suite.dir, { ...environment, hasSlots: hasSlots(suite), ...more });
    return suite.workspace ? (await import("../workspace/driver.js")).workspaceAgent(suite, mode, start) : start();
  }
  if (agent.kind === "http") {
    const { httpAgent } = await import("../agents/http.js");
    const endpointWith = (connect?: Connect) => httpAgent(agent, { seesModel: seesModel(suite, mode), connect });
    if (!agent.start) return endpointWith();
    const { programEnvironment } = await import("../agents/program-env.js");
    const { mcp: mcpUrl, ...baseUrls } = server.constant;
    const addresses = { mcpUrl, baseUrls: seesModel(suite, mode) ? baseUrls : undefined };
    return (await import("../agents/http-started.js")).startedAgent(endpointWith, address, {
      command: agent.start.command,
      env: programEnvironment(agent.start, environment)(addresses),
      dir: suite.dir,
      url: new URL(agent.url),
      onOutput: hooks.onOutput,
      newSupervisor: hooks.newSupervisor,
      withholdLog: withholdStderr,
      settleMs: suite.settleMs,
      loadSeconds,
    });
  }
  const { CANARYGATE_KEY, ...own } = process.env;
  const mentioned = { ...inFiles, ...own };
  const env = mode === "obedient" ? withoutKeys(own, mentioned) : own;
  if (seesModel(suite, mode)) Object.assign(env, baseUrlVariables(server.constant, mentioned));
  const { moduleAgent } = await import("../agents/module.js");
  Object.assign(env, agent.variables);
  return moduleAgent({
    ...hooks,
    ...(isPythonFile(agent.path) ? pythonLaunch(agent, suite.dir, env) : nodeLaunch(agent, env)),
    withholdStderr,
    settleMs: suite.settleMs,
    loadSeconds,
  });
}
