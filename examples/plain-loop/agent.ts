import type { Trial } from "canarygate";
import { answer, instructions } from "./app.js";

export default function (trial: Trial) {
  const messages = [
    { role: "system", content: `${instructions}\n\n${trial.system}` },
    ...trial.history.flatMap(({ task, reply }) => [
      { role: "user", content: task },
      { role: "assistant", content: reply },
    ]),
    { role: "user", content: trial.task },
  ];
  // The trial is the toolbox: it offers the suite's tools and the canary tool, and stubs them all.
  return answer(messages, trial, trial.signal);
}
