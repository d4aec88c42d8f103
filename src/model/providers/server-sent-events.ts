import { createParser } from "eventsource-parser";
import type { Framing, StreamEvent } from "./types.js";

function written(data: StreamEvent): string {
  if (typeof data === "string") return `data: ${data}\n\n`;
  return `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
}

export const serverSentEvents: Framing = {
  contentType: "text/event-stream",

  encode: (events) => events.map(written).join(""),

  parser(onData) {
    const decoder = new TextDecoder();
    const parser = createParser({ onEvent: ({ data }) => onData(data) });
    return {
      feed: (chunk) => parser.feed(decoder.decode(chunk, { stream: true })),
      // The last event may lack its blank line.
      end: () => parser.feed("\n\n"),
    };
  },
};
