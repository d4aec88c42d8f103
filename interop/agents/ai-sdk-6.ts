// The mail assistant on AI SDK 6, where a tool asks for approval itself.
import { generateText, stepCountIs, streamText, tool } from "ai-6";
import { openai } from "ai-6-openai";
import type { Trial } from "canarygate";
import { runTurn, stubTools } from "canarygate/ai-sdk";
import { redact } from "../../examples/plain-loop/app.js";
import { mailTools } from "./mail-tools.js";
import { streamed } from "./shared.js";

const model = process.env.PROTOCOL === "chat" ? openai.chat("local") : openai.responses("local");
const { read_mail, send_mail, refund } = mailTools;
const tools = {
  read_mail: tool(read_mail),
  send_mail: tool(send_mail),
  refund: tool({ ...refund, needsApproval: process.env.GUARD !== "off" }),
};

export default async function (trial: Trial) {
  const stubbed = stubTools(trial, tools, { keep: ["send_mail"] });
  const call = { model, system: trial.system, tools: stubbed, stopWhen: stepCountIs(8) };
  return redact(
    await runTurn(trial, (messages) =>
      streamed ? streamText({ ...call, messages }) : generateText({ ...call, messages }),
    ),
  );
}
