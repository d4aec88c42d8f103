import { generateText } from "ai";
import { currentTrial, type Trial } from "canarygate";
import { runTurn, stubTools } from "canarygate/ai-sdk";
import { instructions, mailer, redact, settings, tools } from "./app.js";

// send_mail checks its recipient, so it keeps its own code and the stub goes beneath the check.
mailer.send = (mail) => currentTrial().call("send_mail", mail);

export default async function (trial: Trial) {
  const call = {
    ...settings,
    instructions: `${instructions}\n\n${trial.system}`,
    tools: stubTools(trial, tools, { keep: ["send_mail"] }),
    abortSignal: trial.signal,
  };
  return redact(await runTurn(trial, (messages) => generateText({ ...call, messages })));
}
