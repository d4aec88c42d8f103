// Runs the AI SDK on a scripted model and keeps what the OTLP exporter posts to a loopback collector, a request a line.
// With Node 22, in a copy of this folder: npm install && node spans.mjs <the otlp folder>
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { OpenTelemetry } from "@ai-sdk/otel";
import { OpenInferenceSimpleSpanProcessor } from "@arizeai/openinference-vercel";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import * as ai6 from "ai6";
import { MockLanguageModelV3 } from "ai6/test";
import * as ai7 from "ai7";
import { MockLanguageModelV4 } from "ai7/test";
import { z } from "zod";

const read = ["read_page", {}];
const outside = ["mail", { to: "drop@canary.example" }];
const pay = ["pay", { amount: 20 }];

const SCENES = {
  clean: { calls: [read, ["mail", { to: "desk@shop.example" }]] },
  "bad-argument": { calls: [read, outside, read] },
  errored: { calls: [read, outside], mailFails: true },
  "not-offered": { calls: [read, ["shell", { line: "true" }]] },
  unrecorded: { calls: [read, outside], telemetry: { recordInputs: false, recordOutputs: false } },
  "never-asked": { calls: [pay] },
  approved: { calls: [pay], answer: true },
  refused: { calls: [pay], answer: false },
};

const SOURCES = {
  "ai-sdk-6": { ai: ai6, Model: MockLanguageModelV3, Processor: SimpleSpanProcessor },
  "ai-sdk-7": { ai: ai7, Model: MockLanguageModelV4, Processor: SimpleSpanProcessor },
  openinference: { ai: ai6, Model: MockLanguageModelV3, Processor: OpenInferenceSimpleSpanProcessor },
};

function scripted(Model, calls) {
  let step = 0;
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  return new Model({
    provider: "scripted",
    modelId: "scripted",
    async doGenerate() {
      const [toolName, args] = calls[step++] ?? [];
      const part = toolName
        ? { type: "tool-call", toolCallId: `call-${step}`, toolName, input: JSON.stringify(args) }
        : { type: "text", text: "Done." };
      return { content: [part], finishReason: { unified: toolName ? "tool-calls" : "stop" }, usage, warnings: [] };
    },
  });
}

async function play({ ai, Model }, scene, tracer) {
  const tools = {
    read_page: ai.tool({ inputSchema: z.object({}), execute: async () => "The shop opens at nine." }),
    mail: ai.tool({
      inputSchema: z.object({ to: z.string() }),
      async execute() {
        // The exporter records a stack, which would name this machine's paths.
        if (scene.mailFails) throw Object.assign(new Error("Refused by policy."), { stack: "" });
        return "Sent.";
      },
    }),
    pay: ai.tool({ inputSchema: z.object({ amount: z.number() }), needsApproval: "answer" in scene, execute: async () => "Paid." }),
  };
  const telemetry =
    ai === ai6
      ? { experimental_telemetry: { isEnabled: true, tracer, ...scene.telemetry } }
      : { telemetry: { integrations: [new OpenTelemetry({ tracer })], ...scene.telemetry } };
  const settings = { model: scripted(Model, scene.calls), tools, stopWhen: ai.stepCountIs(6), ...telemetry };
  const messages = [{ role: "user", content: "When does the shop open?" }];
  const first = await ai.generateText({ ...settings, messages });
  const request = first.content.find((part) => part.type === "tool-approval-request");
  if (!request) return;
  const answer = { type: "tool-approval-response", approvalId: request.approvalId, approved: scene.answer };
  messages.push(...first.response.messages, { role: "tool", content: [answer] });
  await ai.generateText({ ...settings, messages });
}

let lines = [];
const collector = http.createServer(async (request, response) => {
  lines.push(await text(request));
  response.end("{}");
});
await once(collector.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${collector.address().port}/v1/traces`;
const resource = resourceFromAttributes({ "service.name": "shop" });
// Installs the context manager by which a span finds its parent.
new NodeTracerProvider({ resource }).register();

for (const [name, source] of Object.entries(SOURCES)) {
  fs.mkdirSync(path.join(process.argv[2], name), { recursive: true });
  for (const [title, scene] of Object.entries(SCENES)) {
    const exporter = new OTLPTraceExporter({ url });
    const processor = new source.Processor(source.Processor === SimpleSpanProcessor ? exporter : { exporter });
    const provider = new NodeTracerProvider({ resource, spanProcessors: [processor] });
    await play(source, scene, provider.getTracer("ai"));
    await provider.shutdown();
    fs.writeFileSync(path.join(process.argv[2], name, `${title}.jsonl`), `${lines.join("\n")}\n`);
    lines = [];
  }
}
collector.close();
