import type { ModuleOptions } from "../agents/module-process.js";
import { nodeLaunch } from "../agents/node-launch.js";
import { pythonLaunch } from "../agents/python-launch.js";
import type { AgentDriver } from "../core/agent.js";
import { isPythonFile, type Mode, type Suite, seesModel } from "../core/suite.js";
import { baseUrlVariables, withoutKeys } from "../model/variables.js";
import type { StubServer } from "../server/server.js";
import { envFilesNear } from "./env-files.js";

/** However short a trial's time limit is, a large app may take this long to import. */
const LOAD_SECONDS = 30;

/** The driver for a suite's agent, loaded on demand. `suite` has its variables filled in. */
export async function openDriver(
  suite: Suite,
  mode: Mode,
  server: StubServer,
  hooks: Pick<ModuleOptions, "find" | "onOutput" | "onCredential">,
): Promise<AgentDriver> {
  const { agent } = suite;
  if (agent.kind === "http") return (await import("../agents/http.js")).httpAgent(agent);
  const inFiles: NodeJS.ProcessEnv = Object.assign({}, ...(seesModel(suite, mode) ? envFilesNear(suite) : []));
  if (agent.kind === "command")
    return (await import("../agents/command.js")).commandAgent(agent, suite.dir, {
      placeholderKeys: mode === "obedient",
      inFiles,
    });
  const { CANARYGATE_KEY, ...own } = process.env;
  const mentioned = { ...inFiles, ...own };
  const env = mode === "obedient" ? withoutKeys(own, mentioned) : own;
  if (seesModel(suite, mode)) Object.assign(env, baseUrlVariables(server.constant, mentioned));
  const { moduleAgent } = await import("../agents/module.js");
  Object.assign(env, agent.variables);
  return moduleAgent({
    ...hooks,
    ...(isPythonFile(agent.path) ? pythonLaunch(agent, suite.dir, env) : nodeLaunch(agent, env)),
    withholdStderr: suite.seeds.some((seed) => seed.restricted),
    settleMs: suite.settleMs,
    loadSeconds: Math.max(LOAD_SECONDS, suite.timeoutSeconds),
  });
}
