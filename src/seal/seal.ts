import fs from "node:fs";
import { isIP } from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Case } from "../core/case.js";
import { messageOf, UsageError } from "../core/errors.js";
import { hostOf, portOf, readHttpAddress } from "../core/http-stub.js";
import { type Mode, type Suite, seesModel } from "../core/suite.js";
import type { Supervisor } from "../process/supervisor.js";
import { temporaryFolder } from "../process/watchdog.js";
import type { TrialLookup } from "../server/attribution.js";
import type { Entrance } from "../server/listener.js";
import type { TrialState } from "../stubs/trial-state.js";
import { type Authority, makeAuthority } from "./authority.js";
import { isTooWideFor, type Layout } from "./command-line.js";
import { neededBy, packagesFrom, projectOf } from "./installation.js";
import { LateRequests } from "./late-requests.js";
import { ModelHosts } from "./model-hosts.js";
import { hiddenFolders } from "./mounts.js";
import { Network, type NetworkOptions } from "./network.js";
import type { Doors } from "./protocol.js";
import { NO_MODEL, Requests } from "./requests.js";
import { cannotSeal, findSealPrograms } from "./requirements.js";
import { Resolver } from "./resolver.js";
import { SealedSupervisor } from "./sealed-supervisor.js";
import { writeSystemFiles } from "./system-files.js";
import { TrialLine } from "./trial-line.js";
import { Witness } from "./witness.js";

/** canarygate's own code, which hosts a module. */
const OWN_FILES = ["./", "../python", "../package.json"].map((name) => fileURLToPath(new URL(name, import.meta.url)));
/** Time for a shared process to send what it began, and did not await, before its reply. */
const AFTER_REPLY_MS = 20;

export interface SealOptions {
  suite: Suite;
  /** As the config has it even in an obedient run, whose agent may be hard-wired to these hosts. */
  tap: Suite["tap"];
  mode: Mode;
  server: Entrance;
  trials: TrialLookup;
  warn(message: string): void;
  credential(value: string): void;
}

/** Makes a run's seals: namespaces in which an agent's only network is the harness. */
export class Seal {
  /** A folder that every sealed process can read and write, even one that has started already. */
  readonly attachments: string;
  private readonly folder: string;
  private readonly layout: Layout;
  private readonly services: NetworkOptions;
  /** Each with the id of its trial, unless all trials share it. */
  private readonly networks = new Map<Network, string | undefined>();
  private readonly late: LateRequests;
  private readonly line: TrialLine;

  /** Throws a `UsageError` if this machine cannot make a seal. */
  static async open(options: SealOptions): Promise<Seal> {
    const seal = new Seal(options, await makeAuthority());
    await seal.tryOut().catch(async (error) => {
      await seal.close();
      throw error;
    });
    if (!seesModel(options.suite, options.mode)) options.warn(`${NO_MODEL}.`);
    return seal;
  }

  private constructor(
    private readonly options: SealOptions,
    authority: Authority,
  ) {
    const { suite, server } = options;
    const programs = findSealPrograms();
    const hidden = hiddenFolders();
    const readable = readableFor(suite, hidden);
    const modelHosts = new ModelHosts(options.tap);
    const harness = new URL(server.origin);
    const doors = doorsFor(suite, harness, modelHosts);
    this.late = new LateRequests(suite.settleMs);
    this.line = new TrialLine(suite, options.warn);
    this.folder = temporaryFolder();
    const [system = "", attachments = ""] = ["system", "attachments"].map((name) => path.join(this.folder, name));
    for (const folder of [system, attachments]) fs.mkdirSync(folder);
    this.attachments = attachments;
    const files = writeSystemFiles(system, authority.certificate, isIP(hostOf(harness)) ? [] : [harness.hostname]);
    this.layout = { programs, files, doors, hidden, readable, writable: [attachments] };
    const requests = new Requests({ ...options, modelHosts, serveModel: server.serveAt });
    this.services = {
      authority,
      resolver: new Resolver(),
      modelHosts,
      requests,
      doors,
      learned: new Map(),
      toHarness: server.accept,
    };
  }

  readonly newSupervisor = (): Supervisor =>
    new SealedSupervisor(this.layout, (child, trialId) => {
      const witness = new Witness({ ...this.options, late: this.late, line: this.line }, trialId);
      const network = new Network(child.process, this.services, witness);
      this.networks.set(network, trialId);
      void network.closed.then(() => this.networks.delete(network));
      return network;
    });

  /** In a shared process, waits for the trial before and for its late requests. */
  async beforeTrial(subject: Case): Promise<void> {
    await this.line.enter();
    const wait = this.hasShared && this.late.waitBefore(subject);
    if (!wait) return;
    await sleep(wait);
    await this.flush();
  }

  /** Resolves once what the trial has sent is in its trace. */
  async afterTrial(trial: TrialState): Promise<void> {
    if (this.hasShared) await sleep(Math.min(AFTER_REPLY_MS, this.options.suite.settleMs));
    await this.flush(trial.id);
    this.late.noteEnd(trial);
    this.line.leave();
  }

  /** The agent's processes must have been ended. */
  async close(): Promise<void> {
    this.line.close();
    await Promise.all([...this.networks.keys()].map((network) => network.closed));
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private get hasShared(): boolean {
    return [...this.networks.values()].includes(undefined);
  }

  private async flush(trialId?: string): Promise<void> {
    const used = [...this.networks].filter(([, id]) => id === undefined || id === trialId);
    await Promise.all(used.map(([network]) => network.flush()));
  }

  private async tryOut(): Promise<void> {
    const supervisor = this.newSupervisor();
    const child = supervisor.start(["/bin/sh", "-c", ":"], { cwd: "/", input: "" });
    const exit = await child.ended;
    supervisor.close();
    if (exit.error) throw cannotSeal(messageOf(exit.error));
    if (exit.code !== 0) throw cannotSeal(child.stderr() || `bwrap ended with ${exit.status}`);
  }
}

/** What any of a suite's processes may need, whatever its command line. */
function readableFor({ dir, agent, unguarded }: Suite, hidden: string[]): string[] {
  const real = fs.realpathSync(dir);
  if (hidden.includes(real))
    throw new UsageError(
      `the seal hides ${real}, but the suite's own folder must stay readable. Move the suite to a folder of its own.`,
    );
  const isTooWide = isTooWideFor(hidden);
  const modules = [agent, unguarded].flatMap((one) =>
    one?.kind === "module" ? [one.path, ...Object.values(one.alias ?? {})] : [],
  );
  const folders = new Set([dir, ...modules.map((file) => path.dirname(file))]);
  return [
    ...[dir, ...modules, ...OWN_FILES],
    ...[...folders].flatMap((folder) => projectOf(folder, isTooWide)),
    ...packagesFrom(fileURLToPath(new URL("..", import.meta.url))),
    ...neededBy([process.execPath], dir, {}, isTooWide),
  ];
}

function doorsFor({ tools, agent }: Suite, harness: URL, modelHosts: ModelHosts): Doors {
  const stubbed = Object.values(tools).flatMap(({ http }) => readHttpAddress(http)?.url ?? []);
  const ports = new Set([80, 443, ...[...stubbed, ...modelHosts.tapped.map(({ url }) => url)].map(portOf)]);
  for (const taken of [harness, ...(agent.kind === "http" ? [new URL(agent.url)] : [])]) ports.delete(portOf(taken));
  const host = hostOf(harness);
  return { harness: { host: isIP(host) ? host : "127.0.0.1", port: portOf(harness) }, ports: [...ports] };
}
