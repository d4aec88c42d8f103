import { fileURLToPath } from "node:url";
import type { ModuleAgent } from "../core/suite.js";
import { findPython, importRoots } from "../process/python-paths.js";
import type { HostLaunch } from "./module-process.js";

const HOST = fileURLToPath(new URL("../python/host.py", import.meta.url));

export function pythonLaunch({ path, python }: ModuleAgent, dir: string, env: NodeJS.ProcessEnv): HostLaunch {
  return {
    command: [findPython(path, dir, env, python), HOST, path, ...importRoots(path, dir)],
    // The process is killed at the end, which would lose buffered output. On Windows, the default charset is the locale's.
    env: { PYTHONUNBUFFERED: "1", PYTHONUTF8: "1", ...env },
    startAdvice: 'Install Python 3.10 or later, or name an interpreter in "agent.python"',
  };
}
