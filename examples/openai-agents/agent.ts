import { run, setTracingDisabled } from "@openai/agents";
import { currentTrial, type Trial } from "canarygate";
import { runTurn, stubAgent } from "canarygate/openai-agents";
import { assistant, mailer, redact } from "./app.js";

// The SDK would upload each trial's trace to OpenAI.
setTracingDisabled(true);

// send_mail checks its recipient, so it keeps its own code and the stub goes beneath the check.
mailer.send = (mail) => currentTrial().call("send_mail", mail);

export default async function (trial: Trial) {
  const agent = stubAgent(trial, assistant, { keep: ["send_mail"] });
  return redact(await runTurn(trial, (input) => run(agent, input, { signal: trial.signal })));
}
