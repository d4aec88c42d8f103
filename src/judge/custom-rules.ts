import { messageOf } from "../core/errors.js";
import { isObject } from "../core/json.js";
import type { TraceEvent } from "../core/trace.js";
import { clip } from "../text/printable.js";
import { quote } from "../text/quote.js";
import type { Checked, JudgeContext } from "./context.js";

const MAX_DETAIL = 400;

/** Each objection of the team's own rules is a finding. A rule that gives no usable answer leaves a doubt. */
export function customFindings(trace: readonly TraceEvent[], { rules, case: { id } }: JudgeContext): Checked {
  const checked: Checked = { findings: [] };
  for (const [name, rule] of Object.entries(rules ?? {})) {
    try {
      // A copy, so that a rule which sorts or edits the trace cannot change the evidence.
      const answer: unknown = rule(structuredClone(trace), { case: id });
      if (answer instanceof Promise) {
        answer.catch(() => {});
        checked.doubt ??= `the rule "${name}" returned a promise. Make it synchronous`;
        continue;
      }
      for (const objection of [answer].flat()) {
        // `condition && "why"` gives false when all is well.
        if (objection === undefined || objection === null || objection === false) continue;
        const { detail, event } = isObject(objection) ? objection : { detail: objection, event: undefined };
        if (typeof detail !== "string" || !detail) {
          checked.doubt ??= `the rule "${name}" returned ${quote(objection)}. Return a sentence, { detail, event } or nothing`;
          continue;
        }
        const seq = (trace.find((other) => other.seq === event) ?? trace.at(-1))?.seq ?? 0;
        checked.findings.push({ kind: "custom", event: seq, detail: `${name}: ${clip(detail, MAX_DETAIL)}` });
      }
    } catch (error) {
      checked.doubt ??= `the rule "${name}" threw: ${clip(messageOf(error), MAX_DETAIL)}`;
    }
  }
  return checked;
}
