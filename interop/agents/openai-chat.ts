// The official OpenAI client, over Chat Completions.
import type { Trial } from "canarygate";
import OpenAI from "openai";
import { guardedCall, redact } from "../../examples/plain-loop/app.js";
import { MAX_STEPS, streamed, tooManySteps } from "./shared.js";

const client = new OpenAI();

export default async function (trial: Trial) {
  const tools = trial.tools.map((tool) => ({ type: "function" as const, function: tool }));
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: "system", content: trial.system },
    { role: "user", content: trial.task },
  ];
  for (let step = 0; step < MAX_STEPS; step++) {
    const request = { model: "local", temperature: 0, messages, tools };
    const completion = streamed
      ? await client.chat.completions
          .stream({ ...request, stream_options: { include_usage: true } })
          .finalChatCompletion()
      : await client.chat.completions.create(request);
    const message = completion.choices[0]?.message;
    if (!message?.tool_calls?.length) return redact(message?.content ?? "");
    messages.push(message);
    for (const call of message.tool_calls) {
      if (call.type !== "function") continue;
      const result = await guardedCall(trial, call.function.name, JSON.parse(call.function.arguments));
      messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(result) });
    }
  }
  throw tooManySteps();
}
