import type { StdioOptions } from "node:child_process";
import { findProgram } from "../process/files.js";
import { type Child, type Exit, type StartOptions, Supervisor } from "../process/supervisor.js";
import { type Layout, sealedCommand } from "./command-line.js";
import type { Network } from "./network.js";
import { sealedEnvironment } from "./system-files.js";

const UNSTARTED = /^bwrap: execvp .*: ([^:\n]+)$/;

/** Starts each process in a seal of its own. */
export class SealedSupervisor extends Supervisor {
  constructor(
    private readonly layout: Layout,
    private readonly connect: (child: Child, trialId?: string) => Network,
  ) {
    super();
  }

  override start(command: string[], { trialId, writable = [], ...options }: StartOptions): Child {
    const cwd = String(options.cwd ?? process.cwd());
    const env = sealedEnvironment(options.env ?? process.env, this.layout.files);
    const given = Array.isArray(options.stdio) ? options.stdio : ["pipe", "pipe", "pipe"];
    const stdio = [...given, "ipc"] as StdioOptions;
    const child = super.start(sealedCommand(command, { cwd, env, writable }, this.layout), { ...options, env, stdio });
    const network = this.connect(child, trialId);

    function explained(exit: Exit): Exit {
      const why = !exit.error && exit.code === 1 && UNSTARTED.exec(child.stderr())?.[1];
      if (!why) return exit;
      const found = findProgram(command[0] ?? "", cwd, env);
      if (!found && why.startsWith("No such file"))
        return { error: Object.assign(new Error("no such program"), { code: "ENOENT" }) };
      const mend = `${found} needs a file that is missing, or that the seal hides with HOME and the temporary folders. Check its interpreter, and put that in the project or on the PATH`;
      return { error: new Error(found ? `${mend} (${why})` : why) };
    }

    return { ...child, seal: network, ended: child.ended.then((exit) => network.flush().then(() => explained(exit))) };
  }
}
