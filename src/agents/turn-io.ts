// What the drivers share in handing a turn to an agent and reading its answer.
import type { Readable } from "node:stream";
import { MAX_MESSAGE_BYTES, type TrialPort, type TurnResult } from "../core/agent.js";

export const TOO_LARGE = `the agent's answer is larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MB, too large to scan`;

const utf8 = new TextDecoder();

/** Gathers an answer, and returns a way to take what has come. One that is too large is cut off. */
export function collect(stream: Readable | null, onTooLarge: () => void): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream?.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_MESSAGE_BYTES) return void chunks.push(chunk);
    onTooLarge();
    stream.destroy();
  });
  return () => utf8.decode(Buffer.concat(chunks.splice(0)));
}

/** `said` is what the agent had put out by then. A leak in it still counts. */
export function failed(message: string, said?: string): Extract<TurnResult, { status: "failed" }> {
  return { status: "failed", message, ...(said ? { said } : {}) };
}

/** For an agent that gets the trial as JSON, which holds every part at once, or else those in `only`. */
export function markAllReceived(port: TrialPort, only?: ReadonlySet<string>): void {
  for (const part of ["files", "documents", "messages", "tools"] as const)
    if (!only || only.has(part)) port.received(part);
}
