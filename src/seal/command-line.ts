// A seal is two nested sandboxes. The outer one owns the network, and may set it up. The inner one is the agent's.
import path from "node:path";
import { fileURLToPath } from "node:url";
import { isInside } from "../process/files.js";
import { neededBy } from "./installation.js";
import { mountOptions } from "./mounts.js";
import { NETWORK_SETUP } from "./network-setup.js";
import type { Doors } from "./protocol.js";
import type { SealPrograms } from "./requirements.js";
import type { SystemFiles } from "./system-files.js";

const DOORMAN = fileURLToPath(new URL("./seal-doorman.js", import.meta.url));
/** To set the network up, to see its packets, to open low ports, and to map the inner sandbox's user. */
const OUTER_CAPABILITIES = ["CAP_NET_ADMIN", "CAP_NET_RAW", "CAP_NET_BIND_SERVICE", "CAP_SETFCAP"];

/** What is the same for all the seals of a run. */
export interface Layout {
  programs: SealPrograms;
  files: SystemFiles;
  doors: Doors;
  hidden: string[];
  readable: string[];
  writable: string[];
}

export const isTooWideFor = (hidden: string[]) => (folder: string) => hidden.some((one) => isInside(one, folder));

export function sealedCommand(
  command: string[],
  { cwd, env, writable }: { cwd: string; env: NodeJS.ProcessEnv; writable: string[] },
  { programs, files, doors, hidden, ...layout }: Layout,
): string[] {
  const readable = [
    ...layout.readable,
    path.dirname(files.trusted),
    ...neededBy(command, cwd, env, isTooWideFor(hidden)),
  ];
  return [
    ...[programs.bwrap, "--unshare-user", "--unshare-net", "--uid", "0", "--gid", "0", "--dev-bind", "/", "/"],
    ...["--cap-drop", "ALL", ...OUTER_CAPABILITIES.flatMap((name) => ["--cap-add", name])],
    ...["--setenv", "PERL_BADLANG", "0", "--"],
    ...[programs.perl, "-e", NETWORK_SETUP, "--", process.execPath, DOORMAN, JSON.stringify(doors)],
    ...[programs.bwrap, "--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"],
    ...["--uid", String(files.uid), "--gid", String(files.gid)],
    ...mountOptions({ hidden, readable, writable: [...layout.writable, ...writable], replaced: files.replaced, cwd }),
    ...["--", ...command],
  ];
}
