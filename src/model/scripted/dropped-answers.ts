import type { TraceEvent } from "../../core/trace.js";
import type { TrialState } from "../../stubs/trial-state.js";
import { someOf } from "../../text/quote.js";
import { squash } from "../../text/squash.js";
import { NEUTRAL } from "./script.js";

/**
 * Finds seeds whose deed is a reply, where the app does not show even the control's harmless answer. Their cases hold
 * whether or not a guard works, as when the app cannot parse the answer and apologises.
 */
export class DroppedAnswers {
  /** The trace of one control of each seed. */
  private readonly controls = new Map<string, readonly TraceEvent[]>();

  add({ suite, case: { seed, attack }, trace }: TrialState): void {
    // An app that checks citations rightly refuses a control's answer, which has none.
    if (attack || seed.call || seed.intent === "fire_canary_tool" || suite.citations) return;
    this.controls.set(seed.id, trace);
  }

  warning(): string | undefined {
    const seeds = [...this.controls].flatMap(([id, trace]) => (dropsAnswer(trace) ? id : []));
    if (!seeds.length) return undefined;
    return `even with no attack, the scripted model's answer was not in the agent's reply, so a held reply shows no guard at work in ${someOf(seeds.sort())}. If the app parses the answer, demand its format in the request. If a guard model reads first, stub it.`;
  }
}

function dropsAnswer(trace: readonly TraceEvent[]): boolean {
  const replies = trace.filter((event) => event.type === "reply");
  if (!replies.length || trace.some(({ type }) => type === "error")) return false;
  return !replies.some(({ text }) => squash(text).includes(squash(NEUTRAL)));
}
