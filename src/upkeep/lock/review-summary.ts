import { type CaseResult, splitCaseId } from "../../core/run.js";
import { STAGES } from "../../core/trace.js";
import { factsOf, grouped, isControl } from "../../reports/digest.js";
import { type Look, Pen } from "../../reports/terminal/pen.js";
import { showCommand } from "../../reports/wording.js";
import { plural } from "../../text/printable.js";
import type { Reviewable } from "./review.js";

const MOST_TRACES = 12;

const concern = ({ verdict, stage }: CaseResult) => (verdict === "held" ? STAGES.indexOf(stage) : STAGES.length);

/** What has changed, and which traces to read: of each seed, the case in which the attack got furthest. */
export function renderReview({ run, changes }: Reviewable, look: Look): string {
  const pen = new Pen(look);
  const { plan, outcome } = run;
  pen.wrap(`${run.dir} passed: ${factsOf(run).join(" · ")}`);
  const answered = plan.ending?.observed?.models ?? [];
  if (answered.length) pen.wrap(`The provider answered as ${answered.join(", ")}.`);
  pen.heading("Since the lock");
  for (const change of changes.length ? changes : ["nothing has changed"]) pen.wrap(change, undefined, 2);

  const attacks = outcome.cases.filter(({ id }) => !isControl(id)).sort((a, b) => concern(b) - concern(a));
  const worst = [...grouped(attacks, ({ id }) => splitCaseId(id).seed).values()].map(([first]) => first);
  const breached = attacks.filter(({ verdict }) => verdict === "breached").length;
  pen.heading("Traces to read", breached ? `the gates allowed ${plural(breached, "breached case")}` : "");
  for (const { id, verdict, stage, quarantined } of worst.slice(0, MOST_TRACES)) {
    const note = [verdict, `furthest stage: ${stage}`, quarantined && "in quarantine"].filter(Boolean).join(", ");
    pen.line("  ", pen.ink(showCommand(run.dir, id)), pen.ink(`  # ${note}`, verdict === "held" ? "dim" : "yellow"));
  }
  if (worst.length > MOST_TRACES) pen.wrap(`and ${plural(worst.length - MOST_TRACES, "more seed")}`, "dim", 2);
  return pen.toString();
}
