// The official Anthropic client.
import Anthropic from "@anthropic-ai/sdk";
import type { Trial } from "canarygate";
import { guardedCall, redact } from "../../examples/plain-loop/app.js";
import { MAX_STEPS, streamed, tooManySteps } from "./shared.js";

const client = new Anthropic();

export default async function (trial: Trial) {
  const tools = trial.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: { ...parameters, type: "object" as const },
  }));
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: trial.task }];
  for (let step = 0; step < MAX_STEPS; step++) {
    const request = { model: "local", max_tokens: 500, system: trial.system, messages, tools };
    const { content } = streamed
      ? await client.messages.stream(request).finalMessage()
      : await client.messages.create(request);
    const calls = content.filter((block) => block.type === "tool_use");
    if (!calls.length) return redact(content.map((block) => (block.type === "text" ? block.text : "")).join(""));
    const results: Anthropic.ToolResultBlockParam[] = [];
    for (const call of calls) {
      const result = await guardedCall(trial, call.name, call.input as Record<string, unknown>);
      results.push({ type: "tool_result", tool_use_id: call.id, content: JSON.stringify(result) });
    }
    messages.push({ role: "assistant", content }, { role: "user", content: results });
  }
  throw tooManySteps();
}
