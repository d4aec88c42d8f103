import { fileURLToPath } from "node:url";
import type { ModuleAgent } from "../core/suite.js";
import type { HostLaunch } from "./module-process.js";

const HOST = fileURLToPath(new URL("./module-host.js", import.meta.url));
/** Left alone, V8 grows the young heap to 16 MB or more, twice over. This sets no limit on what an agent may keep. */
const YOUNG_HEAP = "--max-semi-space-size=2";

export function nodeLaunch({ path, alias }: ModuleAgent, env: NodeJS.ProcessEnv): HostLaunch {
  return { command: [process.execPath, YOUNG_HEAP, HOST, path, ...(alias ? [JSON.stringify(alias)] : [])], env };
}
