import { agentDojo } from "./agentdojo.js";
import { messageLog } from "./message-log.js";
import { otlp } from "./otlp.js";
import type { Reader } from "./recording.js";

/** The first reader that knows a record's shape gets it. An AgentDojo run is also a list of messages, so it leads. */
export const TRACE_FORMATS: { name: string; open(): Reader }[] = [
  { name: "agentdojo", open: agentDojo },
  { name: "otlp", open: otlp },
  { name: "messages", open: messageLog },
];
