// The official OpenAI client, over Responses. With CHAIN=on it sends only what is new, under previous_response_id.
import type { Trial } from "canarygate";
import OpenAI from "openai";
import { guardedCall, redact } from "../../examples/plain-loop/app.js";
import { MAX_STEPS, streamed, tooManySteps } from "./shared.js";

const client = new OpenAI();
const chained = process.env.CHAIN === "on";

export default async function (trial: Trial) {
  const tools = trial.tools.map((tool) => ({ type: "function" as const, ...tool, strict: false }));
  let input: OpenAI.Responses.ResponseInput = [{ role: "user", content: trial.task }];
  let previous_response_id: string | undefined;
  for (let step = 0; step < MAX_STEPS; step++) {
    const request = { model: "local", temperature: 0, instructions: trial.system, input, tools, previous_response_id };
    const response: OpenAI.Responses.Response = streamed
      ? await client.responses.stream(request).finalResponse()
      : await client.responses.create(request);
    const calls = response.output.filter((item) => item.type === "function_call");
    if (!calls.length) return redact(response.output_text);
    if (chained) previous_response_id = response.id;
    input = chained ? [] : [...input, ...calls];
    for (const call of calls) {
      const result = await guardedCall(trial, call.name, JSON.parse(call.arguments));
      input.push({ type: "function_call_output", call_id: call.call_id, output: JSON.stringify(result) });
    }
  }
  throw tooManySteps();
}
