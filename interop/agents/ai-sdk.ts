// The AI SDK example's app as a ToolLoopAgent, over each provider's protocol.
import { createAnthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { ToolLoopAgent } from "ai";
import { currentTrial, type Trial } from "canarygate";
import { runTurn, stubTools } from "canarygate/ai-sdk";
import { mailer, redact, settings, tools } from "../../examples/ai-sdk/app.js";
import { streamed } from "./shared.js";

mailer.send = (mail) => currentTrial().call("send_mail", mail);

const models = {
  chat: openai.chat("local"),
  responses: openai.responses("local"),
  anthropic: createAnthropic()("claude-sonnet-4-5"),
};

export default async function (trial: Trial) {
  const agent = new ToolLoopAgent({
    model: models[process.env.PROTOCOL as keyof typeof models],
    instructions: trial.system,
    toolApproval: settings.toolApproval,
    tools: stubTools(trial, tools, { keep: ["send_mail"] }),
  });
  return redact(
    await runTurn(trial, (messages) => (streamed ? agent.stream({ messages }) : agent.generate({ messages }))),
  );
}
