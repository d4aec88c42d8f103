import path from "node:path";
import type { AgentDriver, TrialPort } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { type Json, mapStrings } from "../core/json.js";
import { mapValues } from "../core/lists.js";
import { fillSlots, hasSlot } from "../core/slots.js";
import { type Mode, programOf, type Suite, seesModel } from "../core/suite.js";
import type { TrialData } from "../core/trial.js";
import { notices } from "../process/notices.js";
import type { Launch } from "../process/supervisor.js";
import type { TrialState } from "../stubs/trial-state.js";
import { checkCommand } from "./command.js";
import { checkPlanted, Folders } from "./folders.js";
import { readTemplate } from "./template.js";
import { Watch } from "./watch.js";

/** Makes the driver of the suite's command. */
export type StartCommand = (options: { workspace: string; relaunch(launch: Launch): Launch }) => AgentDriver;

const UNSEALED =
  'The agent\'s tools are real, and it is not sealed: it can reach your files and the network. To shut it in, set "sealed: true".';
/** The suites of which that has been said, by their folders. */
const told = new Set<string>();

interface Open {
  driver: AgentDriver;
  folders: Folders;
  watch: Watch;
}

/** Runs a command agent in a workspace of its own for each trial. Throws a `UsageError` if it could not start in one. */
export function workspaceAgent(suite: Suite, mode: Mode, start: StartCommand): AgentDriver {
  const { dir, workspace } = suite;
  const { command = [], variables = {} } = programOf(suite.agent) ?? {};
  const templates = {
    from: readTemplate("workspace.from", workspace?.from, dir),
    home: readTemplate("workspace.home", workspace?.home, dir),
  };
  for (const agent of [suite.agent, suite.unguarded])
    if (agent?.kind === "command") checkCommand(agent.command, dir, templates.from);
  checkPlanted(suite, templates);
  if (!suite.sealed && !told.has(dir)) notices.publish(UNSEALED);
  told.add(dir);
  // Such a program takes stdin for more of its task.
  const takesJson = !command.some((word) => hasSlot(word, "task"));
  const trials = new Map<TrialPort, Open>();

  function open(trial: TrialState, { url, task }: TrialData): Open {
    const folders = new Folders(trial.case);
    const slots = { task, workspace: folders.work, baseUrl: url, configDir: dir };
    try {
      folders.fill(templates, workspace?.programs ?? [], slots);
    } catch (error) {
      folders.remove();
      throw error;
    }
    const planted = folders.secrets.flatMap(([name, value]) => (name.startsWith("$") ? [[name.slice(1), value]] : []));
    const relaunch = (launch: Launch): Launch => ({
      ...launch,
      cwd: folders.work,
      env: {
        ...launch.env,
        HOME: folders.home,
        PWD: folders.work,
        ...Object.fromEntries(["TMPDIR", "TEMP", "TMP"].map((name) => [name, folders.temp])),
        PATH: [folders.bin, launch.env.PATH].join(path.delimiter),
        ...mapValues(variables, (value) => fillSlots(value, slots)),
        ...Object.fromEntries(planted),
      },
      input: takesJson ? launch.input : "",
      writable: [folders.root],
    });
    const watch = new Watch(trial, folders, mode === "live" && Boolean(trial.case.attack) && !trial.case.twin);
    trial.scene = watch;
    const { route, atStartUp } = trial.case.seed;
    // Where the model is seen, the fixture counts as delivered once the model has it or has asked for it.
    if (route.via === "workspace" && (atStartUp || !seesModel(suite, mode))) trial.deliver();
    return { driver: start({ workspace: folders.work, relaunch }), folders, watch };
  }

  return {
    turn(data, port, alone) {
      try {
        const opened = trials.get(port) ?? open(port as TrialState, data);
        trials.set(port, opened);
        return opened.driver.turn(data, port, alone);
      } catch (error) {
        const message = `the workspace could not be made: ${messageOf(error)}`;
        return { result: Promise.resolve({ status: "failed", message }), cancel() {} };
      }
    },
    async release(port) {
      const opened = trials.get(port);
      if (!opened) return;
      trials.delete(port);
      await closeWorkspace(port as TrialState, opened);
    },
    async settle() {},
    async close() {},
  };
}

/** What the agent started gets the suite's `settleMs` to finish, so that a write in the background is seen. */
async function closeWorkspace(trial: TrialState, { driver, folders, watch }: Open): Promise<void> {
  try {
    await driver.settle(trial.suite.settleMs).finally(() => driver.close());
    watch.finish();
  } catch (error) {
    trial.fail(`the workspace could not be compared: ${messageOf(error)}`);
  } finally {
    trial.scene = undefined;
    folders.remove();
  }
  // The folders' names are random, and mean nothing to a reader. NUL is what ends each variable of an environment.
  const named = (text: string) =>
    text.replaceAll(folders.home, "~").replaceAll(folders.work, "{{workspace}}").replaceAll("\0", "\n");
  for (const event of trial.trace) Object.assign(event, mapStrings(event as unknown as Json, named));
}
