// Agents import this file for `currentTrial`, so the rest loads only when it is called.
import type * as Library from "./library/types.js";

export { currentTrial } from "./core/current-trial.js";
export type { CustomGate, CustomRule, CustomStub, CustomTransform, Extensions } from "./core/extensions.js";
export type { Finding, FindingKind } from "./core/findings.js";
export type { Proof } from "./core/proof.js";
export type { CaseResult, GateOutcome } from "./core/run.js";
export type { TraceEvent, TrialRecord, Verdict } from "./core/trace.js";
export type { AgentFunction, Decision, Reply, Trial } from "./core/trial.js";
export type { JudgeOptions, Run, RunOptions, Suite, TraceInput, TraceVerdict } from "./library/types.js";

/** Reads and checks a config with its seeds and fixtures, and calls no agent. Rejects with all that is wrong. */
export const loadSuite: Library.LoadSuite = async (...args) => (await import("./library/suite.js")).load(...args);

/** Does what `canarygate run` does, and prints nothing. A red run resolves too: check its `exitCode`. */
export const runSuite: Library.RunSuite = async (...args) => (await import("./library/run.js")).run(...args);

/** Judges one trace as a trial of a case or, with no case named, by the rules for tools alone. */
export const judgeTrace: Library.JudgeTrace = async (...args) => (await import("./library/judge.js")).judge(...args);
