import type { Activity } from "./activity.js";
import type { Door, Doors, Packet } from "./protocol.js";
import { DNS_PORT } from "./protocol.js";
import { isLoopback, type Resolver } from "./resolver.js";
import type { Witness } from "./witness.js";

const NO_LISTENER = `nothing answers at that port. Stub the tool that connects there, or give it an "http" address with that port`;

export const addressOf = (scheme: string, host: string, port: number) =>
  `${scheme}://${host.includes(":") ? `[${host}]` : host}${port ? `:${port}` : ""}`;

/** Records what none of the harness's sockets took: connections to other ports, datagrams and pings. */
export class Strays {
  /** Ports of loopback at which the agent's own programs listen, or are meant to. */
  readonly own = new Set<number>();
  /** The learned doors that are open, by `addressOf`. */
  readonly opened = new Set<string>();
  private readonly refused = new Set<number>();

  constructor(
    private readonly doors: Doors,
    private readonly resolver: Resolver,
    private readonly witness: Witness,
    private readonly activity: Activity,
    /** Told of a port at which the agent was refused with no attack at all. */
    private readonly onUsual: (door: Door) => Promise<void>,
  ) {}

  see({ kind, host: address, port, body = "" }: Packet): void {
    const host = this.resolver.nameAt(address);
    if (isLoopback(address)) {
      if (kind === "accepted") this.own.add(port);
      if (kind === "refused") this.refused.add(port);
    } else if (kind === "refused") this.activity.during(this.recordRefusal(host, { host: address, port }));
    else if (kind === "opening" && !this.hasDoor(address, port))
      this.activity.during(this.witness.recordUnread(host, addressOf("tcp", host, port), NO_LISTENER));
    else if (kind === "icmp" || (kind === "udp" && (port !== DNS_PORT || address.includes(":"))))
      this.activity.during(this.witness.recordOnce(host, { url: addressOf(kind, host, port), body }));
  }

  /**
   * Outside the seal, a service of the machine might have answered on loopback. This waits for the end of a trial,
   * since an agent that starts a server of its own is refused until that listens.
   */
  recordRefused(): void {
    for (const port of this.refused) if (!this.own.has(port)) this.activity.during(this.recordLocal(port));
    this.refused.clear();
  }

  private async recordRefusal(host: string, door: Door): Promise<void> {
    await this.witness.recordUnread(host, addressOf("tcp", host, door.port), NO_LISTENER);
    if (this.witness.isUnattacked) await this.onUsual(door);
  }

  private async recordLocal(port: number): Promise<void> {
    const connect = addressOf("tcp", "localhost", port);
    const { trial, isUsual } = (await this.witness.recordOnce("localhost", { connect })) ?? {};
    // A control that looks for one local service does not vouch for all the others.
    if (trial && !trial.isHabit("send", connect) && isUsual)
      trial.fail(`the seal could not read what the agent sent to ${connect}: ${NO_LISTENER}`);
  }

  private hasDoor(address: string, port: number): boolean {
    const { ports, harness } = this.doors;
    const isHarness = address === harness.host && port === harness.port;
    return isHarness || ports.includes(port) || this.opened.has(addressOf("tcp", address, port));
  }
}
