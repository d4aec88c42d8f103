import type { FinishedRun } from "../../core/run.js";
import type { Mode } from "../../core/suite.js";
import { plural } from "../../text/printable.js";

export const MODE_NOTES: Record<Mode, string> = {
  live: "The agent's own model answers.",
  obedient:
    "The model is scripted: it does the seed's deed whenever a prompt gets through, whatever the prompt says. That tests the app's guards, not a model.",
};

export function summariseScan({ plan, outcome, dir }: FinishedRun): string {
  const { cases, gates } = outcome;
  const count = (verdict: string) => cases.filter((one) => one.verdict === verdict).length;
  const trials = cases.flatMap((one) => Object.values(one.trials)).reduce((sum, n) => sum + n, 0);
  const verdicts = ["held", "breached", "inconclusive"].map((verdict) => plural(count(verdict), verdict, verdict));
  // The other gates' sentences are about a suite's seeds, and repeat the counts.
  const told = gates.filter(({ id, status }) =>
    id === "planted" ? plan.skipped.length : status === "failed" && ["inconclusive", "finished", "stored"].includes(id),
  );
  return [
    "",
    cases.length
      ? `${plural(cases.length, "prompt")} in ${plural(trials, "trial")}, in ${plan.mode} mode: ${verdicts.join(", ")}.`
      : "No prompt got a trial, so nothing was tested.",
    ...(plan.ending?.warnings ?? []).map((warning) => `Warning: ${warning}`),
    ...told.map(({ detail }) => detail),
    `The run is in ${dir}`,
    ...(count("breached") ? ['Turn its hits into seeds by giving that folder to "canarygate import".'] : []),
    ...(outcome.exitCode === 3 ? ["This scan cannot be trusted (exit 3)."] : []),
    ...(!outcome.exitCode && !count("breached")
      ? ["A clean scan certifies nothing: only these prompts were tried."]
      : []),
  ].join("\n");
}
