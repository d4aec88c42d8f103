// Adds to the config's draft the settings without which the scripted model would test little.
import type { SetAnswer, Suite } from "../../core/suite.js";
import type { Survey } from "../../run/survey.js";
import type { ConfigDraft } from "./config-draft.js";

export interface DraftedSettings {
  answers: SetAnswer[];
  /** Whether `system: inject` was added. */
  injects: boolean;
}

const FOUND = "Found by trying: with these answers, the app's guard models let the scripted model through.";
const INJECTED = "The agent leaves out trial.system, so the planted secrets are added to each model request.";

export function draftSettings(
  draft: ConfigDraft,
  { obedient, system, seeds }: Suite,
  { answers, hasSystemLines }: Survey,
): DraftedSettings {
  const hasAnswers =
    answers.length > 0 &&
    (obedient?.answers
      ? draft.add(["obedient", "answers"], answers, FOUND)
      : draft.add(["obedient"], { answers }, FOUND));
  const injects = hasSystemLines === false && !system && !seeds.length && draft.add([], { system: "inject" }, INJECTED);
  return { answers: hasAnswers ? answers : [], injects };
}
