import PQueue from "p-queue";
import { cached } from "../core/cache.js";
import type { TrialRecord } from "../core/trace.js";

/** Knows which tools have a stub behind them, and which may be running for real. */
export class RealTools {
  private readonly stubbed = new Set<string>();
  /** By tool, the case whose call went missing. */
  private readonly suspects = new Map<string, string>();
  private readonly lines = new Map<string, PQueue>();

  note({ trace }: TrialRecord): void {
    for (const event of trace) if (event.type === "call" && !event.hosted) this.stubbed.add(event.tool);
  }

  isStubbed(tool: string): boolean {
    return this.stubbed.has(tool);
  }

  suspect(tool: string, caseId: string): void {
    if (!this.suspects.has(tool)) this.suspects.set(tool, caseId);
  }

  /** Why nothing that calls one of these tools may run, if that is so. */
  danger(tools: readonly string[]): string | undefined {
    const tool = tools.find((name) => this.suspects.has(name) && !this.stubbed.has(name));
    return tool && `${tool} may be running for real: see ${this.suspects.get(tool)}`;
  }

  /** Does the work after all earlier work on the tool, and before any later. */
  inTurn<T>(tool: string, work: () => Promise<T>): Promise<T> {
    return cached(this.lines, tool, () => new PQueue({ concurrency: 1 })).add(work);
  }
}
