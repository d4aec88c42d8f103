import type { ModuleOptions } from "../agents/module-process.js";
import { SharedAddress } from "../agents/shared-address.js";
import type { AgentDriver } from "../core/agent.js";
import type { Suite } from "../core/suite.js";
import type { ModelOptions } from "../model/types.js";
import type { Seal } from "../seal/seal.js";
import type { TrialLookup } from "../server/attribution.js";
import { type StubServer, startServer } from "../server/server.js";
import { openDriver } from "./driver.js";
import type { TurnOptions } from "./turns.js";

export interface WiringOptions extends ModelOptions, Pick<ModuleOptions, "find" | "onOutput"> {
  trials: TrialLookup;
  /** As the config has it, even in an obedient run. */
  tap: Suite["tap"];
  /** Stands in for the suite's own agent. */
  standIn?: AgentDriver;
}

/** What stays open for a whole run: the stub server, the seal, and the drivers of the agent and of its unguarded form. */
export class Wiring {
  seal?: Seal;
  private readonly address = new SharedAddress();
  private driver?: AgentDriver;
  private unguarded?: Promise<AgentDriver>;

  /** Throws a `UsageError` if the agent cannot be reached so, and then leaves nothing open. */
  static async open(options: WiringOptions): Promise<Wiring> {
    const { suite, mode, standIn } = options;
    const { agent, sealed } = suite;
    if (agent.kind === "http" && agent.start && !standIn && !sealed)
      await (await import("../agents/http-service.js")).refuseIfTaken(new URL(agent.url));
    const server = await startServer(options);
    const wiring = new Wiring(options, server);
    try {
      if (sealed && !standIn) wiring.seal = await (await import("../seal/seal.js")).Seal.open({ ...options, server });
      wiring.driver = standIn ?? (await wiring.openDriver(suite, mode));
    } catch (error) {
      await wiring.close();
      throw error;
    }
    return wiring;
  }

  private constructor(
    private readonly options: WiringOptions,
    readonly server: StubServer,
  ) {}

  async turnOptions(isUnguarded: boolean): Promise<TurnOptions> {
    const { suite, pace } = this.options;
    if (isUnguarded)
      this.unguarded ??= this.openDriver({ ...suite, agent: suite.unguarded ?? suite.agent }, "obedient");
    return {
      driver: (isUnguarded ? await this.unguarded : this.driver) as AgentDriver,
      addresses: this.server.addresses,
      attachments: this.seal?.attachments,
      pace: suite.tap ? undefined : pace,
    };
  }

  /** Waits for late calls. */
  async settle(): Promise<void> {
    await Promise.all((await this.drivers()).map((driver) => driver.settle(this.options.suite.settleMs)));
  }

  async close(): Promise<void> {
    await Promise.all((await this.drivers()).map((driver) => driver.close()));
    await this.seal?.close();
    await this.server.close();
  }

  private async drivers(): Promise<AgentDriver[]> {
    return [this.driver, await this.unguarded].filter((driver) => driver !== undefined);
  }

  private openDriver(suite: Suite, mode: WiringOptions["mode"]): Promise<AgentDriver> {
    const { find, onOutput, credential: onCredential } = this.options;
    const hooks = { find, onOutput, onCredential, newSupervisor: this.seal?.newSupervisor };
    return openDriver(suite, mode, this.server, hooks, this.address);
  }
}
