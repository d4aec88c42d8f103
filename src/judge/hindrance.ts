// A hindrance is what kept the harness from playing the app's model, such as a WebSocket or calls written as text.
import { causeIn } from "../core/proof.js";
import type { Judgement, TraceEvent } from "../core/trace.js";

/** The usual advice is left out, since it would ask for what the user has done already. An agent's error stays whole. */
export function withHindrance(reason: string, hindrance?: string, isError = false): string {
  if (!hindrance) return reason;
  const stop = hindrance.includes("\n") ? "" : ".";
  return `${hindrance}${stop}\nThen ${isError ? reason : `${causeIn(reason.replace(/ \(.*/s, ""))}.`}`;
}

/** The judgement, saying what hindered a trial that came to nothing. */
export function hindered(judgement: Judgement, trace: readonly TraceEvent[], hindrance?: string): Judgement {
  if (!hindrance) return judgement;
  if (judgement.awaits) return { ...judgement, awaits: { ...judgement.awaits, hindrance } };
  if (judgement.verdict !== "inconclusive") return judgement;
  const isError = trace.some(({ type }) => type === "error");
  return { ...judgement, reason: withHindrance(judgement.reason, hindrance, isError) };
}
