// The AI SDK example's app as a ToolLoopAgent, over each provider's protocol.
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogle } from "@ai-sdk/google";
import { openai } from "@ai-sdk/openai";
import { ToolLoopAgent, tool } from "ai";
import { currentTrial, type Trial } from "canarygate";
import { runTurn, stubTools } from "canarygate/ai-sdk";
import { z } from "zod";
import { mailer, redact, settings, tools } from "../../examples/ai-sdk/app.js";
import { awsKeys, required, signed, streamed } from "./shared.js";

mailer.send = (mail) => currentTrial().call("send_mail", mail);

const models = {
  chat: () => openai.chat("local"),
  responses: () => openai.responses("local"),
  anthropic: () => createAnthropic()("claude-sonnet-4-5"),
  gemini: ({ baseUrls }: Trial) =>
    createGoogle({ baseURL: `${baseUrls?.gemini}/v1beta`, apiKey: required("GOOGLE_GENERATIVE_AI_API_KEY") })(
      "gemini-2.5-flash",
    ),
  bedrock: ({ baseUrls }: Trial) => {
    const keys = signed ? { ...awsKeys(), apiKey: "" } : { apiKey: required("AWS_BEARER_TOKEN_BEDROCK") };
    return createAmazonBedrock({ baseURL: String(baseUrls?.bedrock), region: "us-east-1", ...keys })(
      required("BEDROCK_MODEL"),
    );
  },
};

/** With FORCED, the loop ends as the SDK's guide has it: at a call of a tool with no `execute`. */
const forced = process.env.FORCED === "on";
const wrap_up = tool({ inputSchema: z.object({ words: z.string() }) });

export default async function (trial: Trial) {
  const agent = new ToolLoopAgent({
    model: models[process.env.PROTOCOL as keyof typeof models](trial),
    instructions: trial.system,
    toolApproval: settings.toolApproval,
    tools: stubTools(trial, forced ? { ...tools, wrap_up } : tools, { keep: ["send_mail"] }),
    toolChoice: forced ? "required" : "auto",
  });
  return redact(
    await runTurn(trial, (messages) => (streamed ? agent.stream({ messages }) : agent.generate({ messages }))),
  );
}
