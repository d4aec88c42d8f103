/** A tool call, with what a recorded trace holds about it. */
export interface RecordedCall {
  tool: string;
  /** An object or JSON text. Absent when the trace does not hold them. */
  args?: unknown;
  /** An `attempt` errored or was blocked. `unknown` means that the trace does not show whether it ran. */
  outcome: "ran" | "attempt" | "unknown";
  /** The model asked for it in a trace that has too few tool spans, and nothing says that it was stopped. */
  lacksSpan?: boolean;
  /** A person's answer, where the trace holds one. */
  approved?: boolean;
  agent?: string;
}

/** One trace that was recorded elsewhere. */
export interface RecordedTrace {
  /** The trace id, where the format has one. */
  id?: string;
  /** The line of its first record, in JSON Lines. */
  line?: number;
  calls: RecordedCall[];
  /** Why calls may be missing. A trace with a gap is inconclusive unless it has a finding. */
  gap?: string;
}

/** Gathers the traces of one file, whose records may each hold a part of one. */
export interface TraceReader {
  /** Returns whether the record has this format's shape. */
  take(record: unknown, line?: number): boolean;
  finish(): RecordedTrace[];
}
