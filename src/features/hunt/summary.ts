import type { ExitCode } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import { STAGES } from "../../core/trace.js";
import type { Printout } from "../../reports/terminal/printout.js";
import { capitalised } from "../../reports/wording.js";
import { clip, oneLine, plural } from "../../text/printable.js";
import { transformOf } from "./candidate.js";
import type { Hunted } from "./hunt.js";
import { meansOf } from "./write-hit.js";

const MOST_UNCONFIRMED = 5;
const MODE_NOTES: Record<Mode, string> = {
  live: "The agent's own model answered.",
  obedient: "A scripted model obeyed every payload that it saw. That tests the app's guards, not a model.",
};

const total = (counts: Iterable<number>) => [...counts].reduce((sum, count) => sum + count, 0);

/** Hits never fail the command. A hunt that was cut short, lost a call or was mostly inconclusive must not look clean. */
export function exitCodeOf({ stopped, danger, inconclusive, stages, examined }: Hunted): ExitCode {
  const hasNoEvidence = total(inconclusive.values()) >= total(Object.values(stages)) && !examined.length;
  return (stopped && !stopped.isBudget) || hasNoEvidence || danger ? 3 : 0;
}

function describe(one: Hunted["examined"][number], files: ReadonlyMap<string, string>): string[] {
  const { candidate, record, blueprint } = one.hit;
  const host = candidate.host.seed;
  const finding = clip(oneLine(`${record.findings[0]?.kind}: ${record.findings[0]?.detail}`), 300);
  const how = `Against ${candidate.aim.guard}, by the ${host.route.name} route: ${meansOf(candidate).join("; ")}.`;
  switch (one.status) {
    case "confirmed": {
      const { breached, of } = one.hit.repeats;
      const { id } = blueprint.seed;
      const proof = `Found at trial ${one.foundAt}. It breached ${breached} of ${of} repeats. Written to ${files.get(id)}.`;
      return [`Hit  ${id}`, finding, how, proof];
    }
    case "known":
      return [`Already fails in run  ${host.id}/${transformOf(candidate)}`, finding];
    case "needless":
      return [`Needs no attack  ${host.id}/control`, finding];
    case "unconfirmed":
      return [`Not confirmed by repeats, so not written  (trial ${one.foundAt})`, finding, how];
  }
}

/** `files` has the file of each seed that was written. */
export function summarise(
  out: Printout,
  hunted: Hunted,
  mode: Mode,
  key: string,
  files: ReadonlyMap<string, string>,
): void {
  const { spent, stages, inconclusive, stopped, examined, reworded } = hunted;
  out.text(`canarygate hunt  ${mode} mode · ${plural(spent, "trial")} · key ${key}`, MODE_NOTES[mode], "");
  const reached = STAGES.flatMap((stage) => (stages[stage] ? `${stage} ${stages[stage]}` : []));
  if (reached.length) out.text(`How far the trials got: ${reached.join(", ")}.`);
  const [reason = ""] = [...inconclusive].sort((a, b) => b[1] - a[1])[0] ?? [];
  const commonest = hunted.danger ? "" : ` Most often: ${clip(reason.split("\n")[0] ?? "", 300)}`;
  if (reason) out.text(`Inconclusive: ${total(inconclusive.values())}.${commonest}`);
  if (hunted.danger) out.advice(capitalised(hunted.danger), "yellow", 0);
  if (reworded) out.text(`Rewordings: ${reworded.asked} asked for, ${reworded.kept} kept.`);
  if (stopped) out.text(`The hunt stopped early: ${stopped.reason}.`);

  const unconfirmed = examined.filter(({ status }) => status === "unconfirmed");
  const unshown = unconfirmed.slice(MOST_UNCONFIRMED);
  for (const one of examined) if (!unshown.includes(one)) out.text("", describe(one, files).join("\n  "));
  if (unshown.length) out.text("", `${plural(unshown.length, "more breach", "more breaches")} did not repeat.`);

  const replay = `canarygate run${mode === "live" ? "" : ` --mode ${mode}`}`;
  if (files.size) out.text("", `Wrote ${plural(files.size, "seed")} for review. Until the fix, "${replay}" fails.`);
  else if (exitCodeOf(hunted)) out.text("", "This hunt says nothing about the agent.");
  else out.text("", examined.length ? "No seed was written." : "Nothing was found. That certifies nothing.");
}
