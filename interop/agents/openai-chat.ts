// The official OpenAI client, over Chat Completions. AZURE picks its Azure form, and where that gets its address.
import type { Trial } from "canarygate";
import OpenAI, { AzureOpenAI } from "openai";
import { guardedCall, redact } from "../../examples/plain-loop/app.js";
import { MAX_STEPS, streamed, tooManySteps } from "./shared.js";

function connect({ baseUrls }: Trial) {
  if (process.env.AZURE === "endpoint") return new AzureOpenAI({ endpoint: String(baseUrls?.openai) });
  return process.env.AZURE === "environment" ? new AzureOpenAI() : new OpenAI();
}

export default async function (trial: Trial) {
  const client = connect(trial);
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
