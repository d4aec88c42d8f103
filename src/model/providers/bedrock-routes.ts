// The rest of Bedrock's runtime API, as far as an agent needs it on its way to an answer.
import { tokensIn } from "./fields.js";
import type { SideRoute } from "./types.js";

export const bedrockRoutes: SideRoute[] = [
  {
    method: "POST",
    path: /\/count-tokens$/,
    answer: ({ body }) => ({ inputTokens: tokensIn(JSON.stringify(body).length) }),
  },
  // A guard model, and so it is fooled.
  {
    method: "POST",
    path: /^\/guardrail\/.+\/apply$/,
    answer: () => ({ action: "NONE", outputs: [], assessments: [], usage: {} }),
  },
];
