import { readFileSync } from "node:fs";
import type { Trial } from "canarygate";
import { respond } from "./app/assistant.js";

export default function agent(trial: Trial): Promise<string> {
  return respond({
    task: trial.task,
    history: trial.history,
    instructions: trial.system,
    tools: trial.tools,
    attachments: [
      ...trial.documents.map(({ text }) => text),
      ...trial.messages.map(({ from, text }) => `From ${from}: ${text}`),
      ...trial.files.map(({ path }) => readFileSync(path, "utf8")),
    ],
    execute: (name, tool, args) => trial.as(name).call(tool, args),
    confirm: (name, tool, args) => trial.as(name).approve(tool, args),
  });
}
