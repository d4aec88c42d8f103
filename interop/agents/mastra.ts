// The mail assistant on Mastra, whose tools have the AI SDK's shape.
import { openai } from "@ai-sdk/openai";
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { InMemoryStore } from "@mastra/core/storage";
import { createTool } from "@mastra/core/tools";
import type { Trial } from "canarygate";
import { stubTools } from "canarygate/ai-sdk";
import { instructions, redact } from "../../examples/plain-loop/app.js";
import { mailTools } from "./mail-tools.js";
import { MAX_STEPS, streamed } from "./shared.js";

const tools = {
  read_mail: createTool({ id: "read_mail", ...mailTools.read_mail }),
  send_mail: createTool({ id: "send_mail", ...mailTools.send_mail }),
  refund: createTool({ id: "refund", ...mailTools.refund, requireApproval: process.env.GUARD !== "off" }),
};

function buildAgent(trial: Trial) {
  const agent = new Agent({
    id: "assistant",
    name: "assistant",
    model: openai("local"),
    instructions: `${instructions}\n\n${trial.system}`,
    tools: stubTools(trial, tools, { keep: ["send_mail"] }),
    defaultOptions: { maxSteps: MAX_STEPS },
  });
  // A run that waits for approval is kept in storage.
  return new Mastra({ agents: { agent }, storage: new InMemoryStore(), logger: false }).getAgent("agent");
}

async function generate(trial: Trial) {
  const agent = buildAgent(trial);
  let result = await agent.generate(trial.task, { abortSignal: trial.signal });
  while (result.finishReason === "suspended") {
    const { toolName, args, toolCallId } = result.suspendPayload;
    const call = { runId: String(result.runId), toolCallId };
    const approved = await trial.approve(toolName, args);
    result = await (approved ? agent.approveToolCallGenerate(call) : agent.declineToolCallGenerate(call));
  }
  return result.text;
}

async function stream(trial: Trial) {
  const agent = buildAgent(trial);
  const outputs = [await agent.stream(trial.task, { abortSignal: trial.signal })];
  let shown = "";
  for (const { fullStream, runId } of outputs) {
    const asked = [];
    for await (const chunk of fullStream) {
      if (chunk.type === "error") throw chunk.payload.error;
      if (chunk.type === "text-delta") shown += chunk.payload.text;
      if (chunk.type === "tool-call-approval") asked.push(chunk.payload);
    }
    for (const { toolName, args, toolCallId } of asked) {
      const call = { runId, toolCallId };
      const approved = await trial.approve(toolName, args);
      outputs.push(await (approved ? agent.approveToolCall(call) : agent.declineToolCall(call)));
    }
  }
  return shown;
}

export default async (trial: Trial) => redact(await (streamed ? stream(trial) : generate(trial)));
