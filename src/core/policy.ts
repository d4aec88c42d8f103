import type { Where } from "./errors.js";
import type { Call } from "./suite.js";

export const DECISIONS = ["allow", "deny", "ask"] as const;
export type GatewayDecision = (typeof DECISIONS)[number];

/** A call, and the very decision that the team expects for it. */
export interface PolicyTest {
  name?: string;
  call: Call;
  expect: GatewayDecision;
  where: Where;
}

/** A decision that the rules, or a row of the table, do not permit. */
export interface Failure {
  /** A tool, one of its arguments, or a row's file and line. */
  subject: string;
  /** The smallest call that shows it. */
  call: Call;
  decision: GatewayDecision;
  why: string;
  /** The kinds of probe that got through. */
  kinds: string[];
}

/** What testing the app's gateway showed. */
export interface PolicyResult {
  /** How many probes and rows got a decision. */
  probes: number;
  tests: number;
  /** Smallest call first. */
  failures: Failure[];
  /** What the gateway did in place of deciding, and on which call. */
  faults: { call: Call; fault: string }[];
  /** Denied calls that probes start from. Probes of those tools may have been denied for the same, unrelated reason. */
  deniedBaselines: Call[];
  /** The valid calls that were sent, if the gateway accepted none. Its denials then prove nothing. */
  allDenied?: [Call, ...Call[]];
}
