import type { Call } from "../../core/suite.js";
import { quote } from "../../text/quote.js";

export const DECISIONS = ["allow", "deny", "ask"] as const;
export type GatewayDecision = (typeof DECISIONS)[number];

/** `fault` says what the gateway did in place of deciding. After a `fatal` one it is asked nothing more. */
export type Answer =
  { decision: GatewayDecision; fault?: undefined } | { decision?: undefined; fault: string; fatal?: true };

/** The app's gateway, in another process. */
export interface Gateway {
  /** How many calls it may be asked about at once. */
  concurrency: number;
  /** Never rejects. */
  ask(call: Call): Promise<Answer>;
  close(): void;
}

export function toAnswer(value: unknown): Answer {
  const decision = DECISIONS.find((known) => known === value);
  return decision ? { decision } : { fault: `answered ${quote(value)}, but must answer "allow", "deny" or "ask"` };
}

/** The last whole lines of what a process wrote to stderr, as the end of a sentence. */
export function stderrOf(stream: NodeJS.ReadableStream | null): () => string {
  let tail = "";
  stream?.setEncoding("utf8").on("data", (text: string) => {
    tail += text;
    if (tail.length > 2000) tail = tail.slice(-2000).replace(/^.*/, "");
  });
  return () => (tail.trim() ? `. Its stderr ends: ${tail.trim().split("\n").slice(-3).join(" | ")}` : "");
}
