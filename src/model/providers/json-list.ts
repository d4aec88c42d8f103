import type { Framing } from "./types.js";

/** How Gemini streams unless the query has `alt=sse`. */
export const jsonList: Framing = { contentType: "application/json", encode: (events) => JSON.stringify(events) };
