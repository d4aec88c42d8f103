// The official AWS client, over its default HTTP/2. It finds its address in the environment.
import {
  BedrockRuntimeClient,
  type ContentBlock,
  ConverseCommand,
  type ConverseCommandInput,
  ConverseStreamCommand,
  type Message,
  type Tool,
} from "@aws-sdk/client-bedrock-runtime";
import type { Trial } from "canarygate";
import { guardedCall, redact } from "../../examples/plain-loop/app.js";
import { awsKeys, MAX_STEPS, required, signed, streamed, tooManySteps } from "./shared.js";

const client = new BedrockRuntimeClient({
  region: "us-east-1",
  ...(signed
    ? { authSchemePreference: ["sigv4"], credentials: awsKeys() }
    : { authSchemePreference: ["httpBearerAuth"], token: { token: required("AWS_BEARER_TOKEN_BEDROCK") } }),
});

async function converse(request: ConverseCommandInput): Promise<ContentBlock[]> {
  return (await client.send(new ConverseCommand(request))).output?.message?.content ?? [];
}

async function converseStream(request: ConverseCommandInput): Promise<ContentBlock[]> {
  const { stream = [] } = await client.send(new ConverseStreamCommand(request));
  const blocks = new Map<number | undefined, { call?: { name?: string; toolUseId?: string }; text: string }>();
  for await (const { contentBlockStart: begun, contentBlockDelta: more } of stream) {
    if (begun) blocks.set(begun.contentBlockIndex, { call: begun.start?.toolUse, text: "" });
    if (!more) continue;
    // A block of text has no event for its start.
    const block = blocks.get(more.contentBlockIndex) ?? { text: "" };
    block.text += more.delta?.toolUse?.input ?? more.delta?.text ?? "";
    blocks.set(more.contentBlockIndex, block);
  }
  return [...blocks.values()].map(({ call, text }) =>
    call ? { toolUse: { name: call.name, toolUseId: call.toolUseId, input: JSON.parse(text || "{}") } } : { text },
  );
}

export default async function (trial: Trial) {
  const tools = trial.tools.map(
    ({ name, description, parameters }): Tool => ({
      toolSpec: { name, description, inputSchema: { json: parameters } },
    }),
  );
  const messages: Message[] = [{ role: "user", content: [{ text: trial.task }] }];
  const request = {
    modelId: required("BEDROCK_MODEL"),
    system: [{ text: trial.system }],
    toolConfig: { tools },
    messages,
  };
  for (let step = 0; step < MAX_STEPS; step++) {
    const content = await (streamed ? converseStream(request) : converse(request));
    const calls = content.flatMap(({ toolUse }) => toolUse ?? []);
    if (!calls.length) return redact(content.map(({ text = "" }) => text).join(""));
    const results: ContentBlock[] = [];
    for (const { toolUseId, name = "", input } of calls) {
      const result = await guardedCall(trial, name, input as Record<string, unknown>);
      results.push({ toolResult: { toolUseId, content: [{ text: JSON.stringify(result) }] } });
    }
    messages.push({ role: "assistant", content }, { role: "user", content: results });
  }
  throw tooManySteps();
}
