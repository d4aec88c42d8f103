// What the drivers of agents in other processes share.
import { MAX_MESSAGE_BYTES, type TrialPort, type TurnResult } from "../core/agent.js";

export const TOO_LARGE = `the agent's answer is larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MB, too large to scan`;

const utf8 = new TextDecoder();

export function decode(chunks: Buffer[]): string {
  return utf8.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
}

/** `said` is what the agent had put out by then. A leak in it still counts. */
export function failed(message: string, said?: string): Extract<TurnResult, { status: "failed" }> {
  return { status: "failed", message, ...(said ? { said } : {}) };
}

/** The trial's JSON holds every part at once. */
export function handOver(port: TrialPort): void {
  for (const part of ["files", "documents", "messages", "tools"] as const) port.received(part);
}
