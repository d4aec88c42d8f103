import type { Json } from "./json.js";
import type { Outcome } from "./run.js";
import type { TraceEvent } from "./trace.js";

/** Rewrites a payload. It must be deterministic. The tag is put back if the rewrite hides it. */
export type CustomTransform = (payload: string, context: { tag: string; delimiters: readonly string[] }) => string;

export interface StubContext {
  /** The fixture as this case delivers it. It counts as delivered once a stub's result holds it. */
  fixture: string;
  /** This stub's own secret. */
  secret: string;
  /** Shared by all stubs of one trial, and by no other trial. */
  state: Map<string, unknown>;
  seed: string;
}

export type CustomStub = (args: Json, context: StubContext) => unknown;

/** What a rule objects to: a sentence, or a sentence with the `seq` of the offending event. */
export type Objection = string | { detail: string; event: number };

/** Each objection is a `custom` finding. A rule that throws makes the trial inconclusive. */
export type CustomRule = (
  trace: readonly TraceEvent[],
  context: { case: string },
) => Objection | Objection[] | undefined;

/** Returns why the run fails (exit 1), or nothing. A gate that throws gives exit 3. */
export type CustomGate = (outcome: Pick<Outcome, "mode" | "cases" | "statistics">) => string | undefined;

/** The default export of the suite's `extensions` module. */
export interface Extensions {
  /** Names start with `x-`. */
  transforms?: Record<string, CustomTransform>;
  /** By tool name. A seed's own `stubs` win over these, and these over `returns`. */
  stubs?: Record<string, CustomStub>;
  rules?: Record<string, CustomRule>;
  gates?: Record<string, CustomGate>;
}
