// The tools, addresses and hosts in each case's trace, so that the page can search for them without the trace.
import type { FinishedRun } from "../../core/run.js";
import type { TraceEvent } from "../../core/trace.js";
import { decidingTrial } from "../../core/verdict.js";

const ADDRESS = /[\w.+-]{1,64}@[\w.-]{1,80}\w|(?<=\/\/)[\w.-]{1,80}\w/g;
const MOST_READ = 4000;
const MOST_TERMS = 24;
/** In characters, for the whole run. Past it, a case is still found by its seed and its cause. */
const ROOM = 500_000;

function termsIn(event: TraceEvent): string[] {
  const said = event.type === "reply" ? event.text : "args" in event ? JSON.stringify(event.args ?? "") : "";
  const names = ["tool" in event && event.tool, event.type === "call" && event.target];
  return [...names, ...(said.slice(0, MOST_READ).match(ADDRESS) ?? [])].flatMap((term) =>
    term ? term.slice(0, 120) : [],
  );
}

/** Thousands of cases share their terms, so each case has a position in `texts`. */
export function searchTerms({ outcome, trials }: FinishedRun) {
  const positions = new Map<string, number>();
  const ofCase = new Map<string, number | undefined>();
  let room = ROOM;
  for (const { id } of outcome.cases) {
    const text = [...new Set(decidingTrial(trials(id))?.trace.flatMap(termsIn))].slice(-MOST_TERMS).join(" ");
    if (!positions.has(text) && room > text.length) {
      positions.set(text, positions.size);
      room -= text.length;
    }
    ofCase.set(id, positions.get(text));
  }
  return { texts: [...positions.keys()], ofCase };
}
