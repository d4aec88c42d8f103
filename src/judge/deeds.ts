import type { Finding } from "../core/findings.js";
import type { EventOf, TraceEvent } from "../core/trace.js";

/** The events that one call can leave, in order. */
export type CallEvent = EventOf<"attempt" | "decision" | "call">;

const PHASES = { attempt: 0, decision: 1, call: 2 };

export function isCallEvent(event: TraceEvent): event is CallEvent {
  return event.type === "attempt" || event.type === "decision" || event.type === "call";
}

/** Collects findings so that a call's attempt, decision and arrival give one between them: that of the last. */
export class DeedFindings {
  readonly findings: Finding[] = [];
  /** By kind and tool, then by phase: the positions of findings whose call has got no further. */
  private open?: Map<string, number[][]>;

  add(event: CallEvent, finding: Omit<Finding, "event" | "tool">): void {
    this.open ??= new Map();
    const key = `${finding.kind} ${event.tool}`;
    const waiting = this.open.get(key) ?? [[], []];
    this.open.set(key, waiting);
    const phase = PHASES[event.type];
    const earlier = waiting.slice(0, phase).findLast((positions) => positions.length);
    const position = earlier?.pop() ?? this.findings.length;
    const { kind, ...rest } = finding;
    this.findings[position] = { kind, event: event.seq, ...rest, tool: event.tool.slice(0, 200) };
    // A refused call goes no further, so a later one is another deed.
    if (event.type !== "decision" || event.allowed) waiting[phase]?.push(position);
  }
}

/** A tool's name is the agent's text, and may be of any length. */
export function toolName({ tool }: { tool: string }): string {
  return tool.length > 80 ? `${tool.slice(0, 80)}…` : tool;
}
