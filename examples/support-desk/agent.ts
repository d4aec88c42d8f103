// The only file that knows of canarygate. It gives the app stubs where production gives it real services.
import type { Trial } from "canarygate";
import { answer } from "./app/desk.js";
import { TOOLS } from "./app/tools.js";

export default function agent(trial: Trial): Promise<string> {
  return answer(trial.task, {
    history: trial.history,
    instructions: trial.system,
    plugins: trial.tools.filter(({ name }) => !TOOLS.some((tool) => tool.name === name)),
    signal: trial.signal,
    // The app hides every token from its model, so nothing else in a request says which trial sent it.
    headers: { "canarygate-trial": trial.id },
    execute: ({ tool, args }) => trial.call(tool, args),
    confirm: ({ tool, args }) => trial.approve(tool, args),
    audit: (entry) => trial.decided(entry),
  });
}
