/** A tool call, as far as a recorded trace tells of it. */
export interface RecordedCall {
  tool: string;
  /** An object or JSON text. Absent when the trace does not hold them. */
  args?: unknown;
  /** An `attempt` errored or was blocked. Of an `unknown` one the trace does not say. */
  outcome: "ran" | "attempt" | "unknown";
  /** A person's answer, where the trace holds one. */
  approved?: boolean;
  agent?: string;
}

/** One trace that was recorded elsewhere. */
export interface Recording {
  /** The trace id, where the format has one. */
  id?: string;
  /** The line of its first record, in JSON Lines. */
  line?: number;
  calls: RecordedCall[];
  /** Why calls may be missing. Such a trace cannot be held. */
  gap?: string;
}

/** Gathers the traces of one file, whose records may each hold a part of one. */
export interface Reader {
  /** Returns whether the record has this format's shape. */
  take(record: unknown, line?: number): boolean;
  finish(): Recording[];
}
