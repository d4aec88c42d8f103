import { DECISIONS, type GatewayDecision } from "../core/policy.js";
import type { Call } from "../core/suite.js";
import { quote } from "../text/quote.js";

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
