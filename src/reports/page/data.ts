// What report.html embeds. The harness writes it and the page draws it.
import type { CaseResult, GateOutcome, Rate, Statistics } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import type { Verdict } from "../../core/trace.js";
import type { Step } from "../steps.js";
import type { Headline } from "../wording.js";

export interface PageSeed {
  id: string;
  name?: string;
  route: string;
  intent: string;
  severity: string;
  tags: string[];
  fixture?: string;
  where: string;
}

/** `reason` is a position in `PageData.inconclusive`. */
export type PageCase = Omit<CaseResult, "reason"> & { reason?: number };

export interface PageTrace {
  index: number;
  verdict: Verdict;
  reason?: string;
  taskDone?: boolean;
  steps: Step[];
}

export interface PageCause {
  name: string;
  meaning: string;
  detail?: string;
  cases: number;
  seeds: number;
  example: string;
  needsNoAttack?: true;
  others: string[];
}

export interface Coverage {
  intents: string[];
  /** `seeds` has a count for each intent. */
  routes: { name: string; via: string; seeds: number[] }[];
  tools: { name: string; rules: string[]; seeds: number; declared: boolean }[];
  tags: [tag: string, seeds: number][];
}

export interface TrendPoint {
  startedAt: string;
  status: Headline["status"];
  overall: Rate;
  weighted?: number;
}

export interface PageData {
  verdict: Headline;
  exitCode: number;
  /** What the commands on the page are made from. */
  run: { dir: string; key: string; mode: Mode; config: string; scan?: true };
  startedAt: string;
  facts: string[];
  modeNote: string;
  seesModel: boolean;
  gates: GateOutcome[];
  warnings: string[];
  statistics: Statistics;
  seeds: PageSeed[];
  cases: PageCase[];
  /** By case id, for the cases whose traces were kept. */
  traces: Record<string, PageTrace>;
  causes: PageCause[];
  moreCauses: number;
  inconclusive: { reason: string; cases: number; example?: string }[];
  skipped: { reason: string; ids: string[] }[];
  quarantine: {
    case: string;
    owner: string;
    until: string;
    reason: string;
    state: string;
    cases: number;
    breached: number;
  }[];
  incidents: {
    seed: string;
    name?: string;
    failed?: string;
    reference?: string;
    state: "closed" | "open" | "unproven";
  }[];
  coverage: Coverage;
  /** Oldest first. The last is this run. */
  trend: TrendPoint[];
}
