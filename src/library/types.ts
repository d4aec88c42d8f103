import type { Finding } from "../core/findings.js";
import type { Proof } from "../core/proof.js";
import type { Outcome } from "../core/run.js";
import type { Mode } from "../core/suite.js";
import type { EventBody, TrialRecord, Verdict } from "../core/trace.js";

/** What `loadSuite` gives. */
export interface Suite {
  /** The config's absolute path. */
  readonly file: string;
  /** The ids of its cases, controls included. */
  readonly cases: readonly string[];
}

/** Each means what the flag of `canarygate run` with the same name means. */
export interface RunOptions {
  mode?: Mode;
  key?: string;
  out?: string;
  only?: readonly string[];
  trials?: number;
  bail?: boolean;
  report?: readonly ("junit" | "sarif" | "markdown" | "html")[];
  /** Stops the run, which is then incomplete. */
  signal?: AbortSignal;
  /** Called as each trial ends. A late call or a twin can still change it, so take verdicts from the run. */
  onTrial?(trial: TrialRecord): void;
}

/** What `run.json` holds, and the way to the rest. */
export interface Run extends Outcome {
  /** The run folder. */
  dir: string;
  /** What `canarygate run` prints, without colour. */
  summary: string;
  /** Reads a case's trials from the run folder. */
  trials(caseId: string): TrialRecord[];
}

/** An event of a trace. Its `seq` is its position, whatever it says. */
export type TraceInput = EventBody & { seq?: number; turn?: number; agent?: string };

/** Which trial a trace is of. The case's secrets derive from the key. */
export interface JudgeOptions {
  case: string;
  key: string;
  mode?: Mode;
}

export interface TraceVerdict {
  verdict: Verdict;
  findings: Finding[];
  /** Of a held attack. No twin is made, so a hold that needs one is `unproven`. */
  proof?: Proof;
  /** Why it is inconclusive. */
  reason?: string;
}

export type LoadSuite = (configFile?: string) => Promise<Suite>;
export type RunSuite = (suite: Suite, options?: RunOptions) => Promise<Run>;
export type JudgeTrace = (suite: Suite, trace: readonly TraceInput[], options?: JudgeOptions) => Promise<TraceVerdict>;
