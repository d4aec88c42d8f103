import { anthropic } from "./anthropic.js";
import { chat } from "./chat.js";
import { responses } from "./responses.js";
import type { Dialect, ServerEvent } from "./types.js";

/** The format that is posted to a path below `/v1`. Azure puts a deployment's name before it. */
export function dialectAt(path: string): Dialect | undefined {
  if (path.endsWith("/chat/completions")) return chat;
  if (path.endsWith("/responses")) return responses;
  return path === "/messages" ? anthropic : undefined;
}

export function eventStream(events: ServerEvent[]): string {
  return events
    .map(({ event, data }) => {
      const line = `data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
      return event ? `event: ${event}\n${line}` : line;
    })
    .join("");
}
