// The rest of Gemini's API, as far as an agent needs it on its way to an answer.
import { randomUUID } from "node:crypto";
import { tokensIn } from "./fields.js";
import { gemini } from "./gemini.js";
import type { SideRoute } from "./types.js";

const model = (id = "scripted") => ({
  name: `models/${id}`,
  displayName: "Scripted",
  supportedGenerationMethods: ["generateContent", "countTokens"],
});

export const geminiRoutes: SideRoute[] = [
  { method: "GET", path: /\/models$/, answer: () => ({ models: [model()] }) },
  { method: "GET", path: /\/models\/(?<id>[^/]+)$/, answer: ({ params }) => model(params.id) },
  {
    method: "POST",
    path: /:countTokens$/,
    answer: ({ body }) => ({ totalTokens: tokensIn(JSON.stringify(body).length) }),
  },
  {
    method: "POST",
    path: /\/cachedContents$/,
    answer: ({ body }) => ({ name: `cachedContents/${randomUUID()}`, model: body.model }),
    note({ body, storage }, { name }) {
      const { messages, tools, setup } = gemini.read(body);
      const withTools = { strings: setup, calls: [], changes: tools.map((add) => ({ add })) };
      // On Vertex a client sends the name back with its project in front.
      storage.keep(String(name).split("/").at(-1) ?? "", [...messages, withTools]);
    },
  },
  { method: "GET", path: /\/(?<name>cachedContents\/[^/]+)$/, answer: ({ params }) => ({ name: params.name }) },
  { method: "PATCH", path: /\/(?<name>cachedContents\/[^/]+)$/, answer: ({ params }) => ({ name: params.name }) },
  { method: "GET", path: /\/cachedContents$/, answer: () => ({ cachedContents: [] }) },
  { method: "DELETE", path: /\/cachedContents\/[^/]+$/, answer: () => ({}) },
];
