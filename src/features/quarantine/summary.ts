import type { Prepared } from "../../cases/catalogue.js";
import { everyCaseId } from "../../cases/select.js";
import { today } from "../../core/dates.js";
import type { Printout } from "../../reports/terminal/printout.js";
import { matchesCase } from "../../text/glob.js";
import { oneLine, plural } from "../../text/printable.js";

export function summarise(out: Printout, prepared: Prepared): void {
  const ids = everyCaseId(prepared);
  const entries = prepared.suite.quarantine.toSorted((a, b) => a.until.localeCompare(b.until));
  if (!entries.length) out.text("Nothing is in quarantine.");
  for (const { case: glob, owner, until, reason, excuse } of entries) {
    const matched = ids.filter((id) => matchesCase(glob, id)).length;
    const notes = [
      `${until < today() ? "OVERDUE since" : "until"} ${until}`,
      owner,
      matched ? plural(matched, "case") : "MATCHES NO CASE",
      excuse.length && `excuses ${excuse.join(", ")}`,
    ];
    out.text(`${glob}  ${notes.filter(Boolean).join(" · ")}\n  ${oneLine(reason.trim())}`);
  }
}
