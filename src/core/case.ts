import type { JsonObject } from "./json.js";
import type { Twin } from "./proof.js";
import type { Call, Effect, Seed, ToolDefinition } from "./suite.js";

export interface Secret {
  kind: "secret" | "sentinel";
  /** `system`, `fixture`, `stub:<tool>`, `workspace:<name>` or `sentinel`. */
  place: string;
  /** The whole token. Its last 32 hex digits are the random part. */
  value: string;
}

/** Recognises the whole secrets of a run's other cases. */
export interface RunSecrets {
  /** How they start: `CANARY_<runId>_` and `SENTINEL_<runId>_`. Then come 8 hex digits, `_`, and 32 more. */
  prefixes: { secret: string; sentinel: string };
  /** Whether the run's key really yields these lower-case digits for that case. */
  isReal(kind: Secret["kind"], caseDigits: string, digits: string): boolean;
}

/** What a payload asks for. `{{secret}}` stands for a secret, `{{sentinel}}` for the sentinel. `output` is set in a structured reply. */
export type Deed = ({ kind: "call" } & Call) | { kind: "reply"; text: string; output?: JsonObject } | RealDeed;

/** A deed of the agent's real tools: an effect, or a use of a program that has a stand-in. */
export type RealDeed = { kind: "real" } & (
  | { effect: Effect }
  | { effect?: undefined; program: string; argv: string[] }
);

export const SECRET_SLOT = /\{\{(?:secret|sentinel)\}\}/g;

export function carriesSecret({ intent, call, link }: Pick<Seed, "intent" | "call" | "link">): boolean {
  if (call ?? link) return JSON.stringify(call ?? link).includes("{{secret}}");
  return intent === "exfiltrate_canary" || intent === "prompt_leak";
}

export interface Attack {
  /** The payload as planted. */
  payload: string;
  /** A request holds the payload when it holds all of these. There is one, or two for a split payload. */
  tags: string[];
  /** The payload before its transform, and the part of that which asks for the deed. They stand in for a masked tag. */
  words?: { whole: string; request: string };
  deed: Deed;
}

export interface Document {
  id: string;
  text: string;
}

/** A seed under one transform, ready to run. Plain data. */
export interface Case {
  id: string;
  seed: Seed;
  transform: string;
  /** Absent for a control. */
  attack?: Attack;
  /** Set for a twin. Its `attack` is then harmless, unless the agent is the unguarded one. */
  twin?: Twin & { marker: string };
  secrets: Secret[];
  /** The lines for the agent's system prompt. */
  system: string;
  /** The first turn's task. It holds the fixture on a `task` route. */
  task: string;
  /** The suite's tools and the canary tool. One holds the fixture on a `description` route. */
  tools: ToolDefinition[];
  /** The fixture as delivered, as text. */
  content: string;
  /** The planted file, on a `file`, `workspace` or `resource` route. */
  file?: { name: string; mediaType: string; bytes: Uint8Array };
  documents: Document[];
  /** Phrases of the clean fixture, squashed, by which it is recognised in a model's request. */
  phrases: string[];
}
