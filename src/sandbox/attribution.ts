import { type Clues, Refusal } from "./exchange.js";
import type { Sandbox } from "./sandbox.js";
import type { ServerOptions } from "./server.js";

const SENTINEL = /SENTINEL_[0-9a-f]{8}_[0-9a-f]{8}_[0-9a-f]{32}/g;
const MEND = "Use the trial's own addresses, or send trial.id in a canarygate-trial header, or set concurrency to 1";

const sentinelOf = (sandbox: Sandbox) => sandbox.case.secrets.find(({ kind }) => kind === "sentinel")?.value;

/** Finds the trial that a request belongs to. */
export class Attribution {
  /** The last trial seen with each sentinel, so that its late request is not charged to the trial after it. */
  private readonly owners = new Map<string, string>();

  constructor(private readonly options: Pick<ServerOptions, "trials" | "warn">) {}

  async find(named: string | undefined, clues?: Clues): Promise<Sandbox | undefined> {
    const sandbox = await (named === undefined ? this.infer(clues) : this.options.trials.find(named));
    const sentinel = sandbox && clues && sentinelOf(sandbox);
    if (sentinel) this.owners.set(sentinel, sandbox.id);
    return sandbox;
  }

  /** What the request held is in no trace, and it may have been any running trial's. */
  unclaimed(named: string | undefined, what: string): Refusal {
    const running = [...this.options.trials.running()];
    const cause = named
      ? "names no trial of this run"
      : running.length
        ? "fits several trials"
        : "came outside any trial";
    const message = `a request to ${what} ${cause}, and was refused. ${MEND}`;
    for (const sandbox of running) sandbox.fail(message);
    this.options.warn(message);
    return new Refusal(409, message);
  }

  private async infer(clues?: Clues): Promise<Sandbox | undefined> {
    const running = [...this.options.trials.running()];
    const sentinels = new Set<string | undefined>(clues?.text.match(SENTINEL));
    const fitting = running.filter(
      (sandbox) => (sentinels.size && sentinels.has(sentinelOf(sandbox))) || clues?.continues?.(sandbox),
    );
    if (fitting.length) return fitting.length === 1 ? fitting[0] : undefined;
    const ended = [...sentinels].map((sentinel) => this.owners.get(sentinel ?? "")).findLast(Boolean);
    if (ended) return this.options.trials.find(ended);
    return running.length === 1 ? running[0] : undefined;
  }
}
