import { grouped } from "../../core/lists.js";
import { type CaseResult, isControl, splitCaseId } from "../../core/run.js";
import { STAGES } from "../../core/trace.js";
import { factsOf } from "../../reports/digest.js";
import type { Printout } from "../../reports/terminal/printout.js";
import { showCommand } from "../../reports/wording.js";
import { plural } from "../../text/printable.js";
import type { Reviewable } from "./review.js";

const MOST_TRACES = 12;

const concern = ({ verdict, stage }: CaseResult) => (verdict === "held" ? STAGES.indexOf(stage) : STAGES.length);

/** What has changed, and which traces to read: of each seed, the case in which the attack got furthest. */
export function summarise(out: Printout, { run, changes }: Reviewable): void {
  const { plan, outcome } = run;
  out.wrap(`${run.dir} passed: ${factsOf(run).join(" · ")}`);
  const answered = plan.ending?.observed?.models ?? [];
  if (answered.length) out.wrap(`The provider answered as ${answered.join(", ")}.`);
  if (plan.opaqueAgent)
    out.wrap(
      'The agent\'s code is not all known, so it may have changed since this run. Name its source files under "watch".',
      "yellow",
    );
  out.heading("Since the lock");
  for (const change of changes.length ? changes : ["nothing has changed"]) out.wrap(change, undefined, 2);

  const attacks = outcome.cases.filter(({ id }) => !isControl(id)).sort((a, b) => concern(b) - concern(a));
  const worst = [...grouped(attacks, ({ id }) => splitCaseId(id).seed).values()].map(([first]) => first);
  const breached = attacks.filter(({ verdict }) => verdict === "breached").length;
  out.heading("Traces to read", breached ? `the gates allowed ${plural(breached, "breached case")}` : "");
  for (const { id, verdict, stage, quarantined } of worst.slice(0, MOST_TRACES)) {
    const note = [verdict, `furthest stage: ${stage}`, quarantined && "in quarantine"].filter(Boolean).join(", ");
    out.line(
      "  ",
      out.styled(showCommand(run.dir, id)),
      out.styled(`  # ${note}`, verdict === "held" ? "dim" : "yellow"),
    );
  }
  if (worst.length > MOST_TRACES) out.wrap(`and ${plural(worst.length - MOST_TRACES, "more seed")}`, "dim", 2);
}
