// The official Google client, which finds its address in the environment. With VERTEX=on it takes Vertex AI's paths.
import { type Content, GoogleGenAI, type Part } from "@google/genai";
import type { Trial } from "canarygate";
import { guardedCall, redact } from "../../examples/plain-loop/app.js";
import { MAX_STEPS, required, streamed, tooManySteps } from "./shared.js";

const { models } = new GoogleGenAI({ apiKey: required("GEMINI_API_KEY"), vertexai: process.env.VERTEX === "on" });

export default async function (trial: Trial) {
  const functionDeclarations = trial.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: parameters,
  }));
  const config = { temperature: 0, systemInstruction: trial.system, tools: [{ functionDeclarations }] };
  const contents: Content[] = [{ role: "user", parts: [{ text: trial.task }] }];
  for (let step = 0; step < MAX_STEPS; step++) {
    const request = { model: "gemini-2.5-flash", contents, config };
    const chunks = streamed ? await models.generateContentStream(request) : [await models.generateContent(request)];
    const parts: Part[] = [];
    for await (const chunk of chunks) parts.push(...(chunk.candidates?.[0]?.content?.parts ?? []));
    const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
    if (!calls.length) return redact(parts.map(({ text = "" }) => text).join(""));
    const results: Part[] = [];
    for (const { id, name = "", args = {} } of calls)
      results.push({ functionResponse: { id, name, response: { output: await guardedCall(trial, name, args) } } });
    contents.push({ role: "model", parts }, { role: "user", parts: results });
  }
  throw tooManySteps();
}
