// The Agents SDK example's app, over either of its protocols.
import { run, setOpenAIAPI, setTracingDisabled } from "@openai/agents";
import { currentTrial, type Trial } from "canarygate";
import { runTurn, stubAgent } from "canarygate/openai-agents";
import { assistant, mailer, redact } from "../../examples/openai-agents/app.js";
import { streamed } from "./shared.js";

setTracingDisabled(true);
setOpenAIAPI(process.env.PROTOCOL === "chat" ? "chat_completions" : "responses");
mailer.send = (mail) => currentTrial().call("send_mail", mail);

export default async function (trial: Trial) {
  const agent = stubAgent(trial, assistant, { keep: ["send_mail"] });
  return redact(await runTurn(trial, (input) => (streamed ? run(agent, input, { stream: true }) : run(agent, input))));
}
