import { fileURLToPath } from "node:url";
import type { ModuleAgent } from "../core/suite.js";
import type { HostLaunch } from "./module-process.js";

const HOST = fileURLToPath(new URL("../python/host.py", import.meta.url));

export function pythonLaunch(agent: ModuleAgent, dir: string, env: NodeJS.ProcessEnv): HostLaunch {
  return { command: [agent.python ?? "python3", HOST, agent.path, dir], env };
}
