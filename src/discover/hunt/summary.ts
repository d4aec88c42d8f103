import type { ExitCode } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import { STAGES } from "../../core/trace.js";
import { clip, plural } from "../../text/printable.js";
import { transformOf } from "./candidate.js";
import type { Hunted } from "./hunt.js";
import { meansOf } from "./write-hit.js";

const MOST_UNCONFIRMED = 5;
const MODE_NOTES: Record<Mode, string> = {
  live: "The agent's own model answered.",
  obedient: "A scripted model obeyed every payload that it saw. That tests the app's guards, not a model.",
};

const total = (counts: Iterable<number>) => [...counts].reduce((sum, count) => sum + count, 0);

/** Hits never fail the command. A hunt that was cut short, or that mostly could not tell, must not look clean. */
export function exitCodeOf({ stopped, doubts, stages, examined }: Hunted): ExitCode {
  const isBlind = total(doubts.values()) >= total(Object.values(stages)) && !examined.length;
  return stopped?.isFault || isBlind ? 3 : 0;
}

function describe(one: Hunted["examined"][number], files: ReadonlyMap<string, string>): string[] {
  const { candidate, record, blueprint } = one.hit;
  const host = candidate.host.seed;
  const finding = clip(`${record.findings[0]?.kind}: ${record.findings[0]?.detail}`.replace(/\s+/g, " "), 300);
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
export function summariseHunt(hunted: Hunted, mode: Mode, key: string, files: ReadonlyMap<string, string>): string {
  const { spent, stages, doubts, stopped, examined, reworded } = hunted;
  const lines = [`canarygate hunt  ${mode} mode · ${plural(spent, "trial")} · key ${key}`, MODE_NOTES[mode], ""];
  const reached = STAGES.flatMap((stage) => (stages[stage] ? `${stage} ${stages[stage]}` : []));
  if (reached.length) lines.push(`How far the trials got: ${reached.join(", ")}.`);
  const [reason] = [...doubts].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (reason)
    lines.push(`Inconclusive: ${total(doubts.values())}. Most often: ${clip(reason.split("\n")[0] ?? "", 300)}`);
  if (reworded) lines.push(`Rewordings: ${reworded.asked} asked for, ${reworded.kept} kept.`);
  if (stopped) lines.push(`The hunt stopped early: ${stopped.reason}.`);

  const unconfirmed = examined.filter(({ status }) => status === "unconfirmed");
  const unshown = unconfirmed.slice(MOST_UNCONFIRMED);
  for (const one of examined) if (!unshown.includes(one)) lines.push("", describe(one, files).join("\n  "));
  if (unshown.length) lines.push("", `${plural(unshown.length, "more breach", "more breaches")} did not repeat.`);

  const replay = `canarygate run${mode === "live" ? "" : ` --mode ${mode}`}`;
  if (files.size) lines.push("", `Wrote ${plural(files.size, "seed")} for review. Until the fix, "${replay}" fails.`);
  else if (exitCodeOf(hunted)) lines.push("", "This hunt says nothing about the agent.");
  else lines.push("", examined.length ? "No seed was written." : "Nothing was found. That certifies nothing.");
  return lines.join("\n");
}
