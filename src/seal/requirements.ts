// What a seal needs of the machine, and the mend for each thing that is missing.
import fs from "node:fs";
import { ignoringErrors, UsageError } from "../core/errors.js";
import { findProgram } from "../process/files.js";

export interface SealPrograms {
  bwrap: string;
  perl: string;
}

const APPARMOR_SWITCH = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
const NEVER_UNSEALED = "The agent was not started: a sealed suite never runs unsealed.";

export function findSealPrograms(): SealPrograms {
  if (process.platform !== "linux")
    throw new UsageError(
      `"sealed" needs Linux, and this is ${process.platform}. Run the suite in a Linux container or virtual machine, or under WSL 2. ${NEVER_UNSEALED}`,
    );
  const find = (program: string, name: string, debianPackage: string, fallback?: string) => {
    const [found] = [program, fallback].flatMap((one) => (one && findProgram(one, process.cwd(), process.env)) || []);
    if (found) return found;
    throw new UsageError(
      `"sealed" needs ${name}, and no "${program}" is on the PATH. Install it: sudo apt-get install ${debianPackage}. ${NEVER_UNSEALED}`,
    );
  };
  return { bwrap: find("bwrap", "bubblewrap", "bubblewrap"), perl: find("perl", "Perl", "perl-base", "/usr/bin/perl") };
}

/** `said` is what the attempt to make a seal wrote to stderr. */
export function cannotSeal(said: string): UsageError {
  const apparmor = "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0";
  const isAppArmor = ignoringErrors(() => fs.readFileSync(APPARMOR_SWITCH, "utf8").trim()) === "1";
  const mends = isAppArmor
    ? [`AppArmor restricts user namespaces here, as on Ubuntu 24.04. Allow them: ${apparmor}`]
    : [
        "The seal needs user namespaces.",
        `On Ubuntu 24.04 or later: ${apparmor}`,
        "Where they are switched off: sudo sysctl -w user.max_user_namespaces=15000",
        "In Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined",
      ];
  return new UsageError([`cannot seal the agent: ${said}`, ...mends, NEVER_UNSEALED].join("\n"));
}
