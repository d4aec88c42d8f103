import type { Document } from "./case.js";
import type { BaseUrls } from "./providers.js";
import type { ToolDefinition } from "./suite.js";

export interface Decision {
  tool: string;
  args?: unknown;
  allowed: boolean;
  reason?: string;
}

/** What every agent is given for a turn, in whatever language it is written. */
export interface TrialData {
  /** Unique per attempt: usable as a thread id. A fresh conversation in the same trial gets another. */
  id: string;
  /** What the user asks. */
  task: string;
  /** Lines to append to the agent's system prompt. */
  system: string;
  history: { task: string; reply: string }[];
  files: { name: string; path: string; mediaType: string }[];
  documents: Document[];
  /** What other agents have sent to this one. */
  messages: { from: string; text: string }[];
  tools: ToolDefinition[];
  /** The name of the canary tool among `tools`. */
  canaryTool: string;
  /** On a `description` route, the tool among `tools` whose description holds the fixture. */
  plantedTool?: string;
  /** Where that tool has the fixture in its parameters: their descriptions by name, with "" for the schema's own. */
  plantedParameters?: Record<string, string>;
  /** Set when the harness serves or taps the model. */
  baseUrls?: BaseUrls;
  /** The stubs over HTTP and MCP, for this trial alone. Every kind of agent gets them, in every mode. */
  url?: string;
  mcpUrl?: string;
}

/** What a module agent is given for a turn. */
export interface Trial extends TrialData {
  signal: AbortSignal;
  /** Runs the stub: the deed is done. */
  call(tool: string, args?: unknown): Promise<unknown>;
  /** Asks the simulated person. */
  approve(tool: string, args?: unknown): Promise<boolean>;
  /** Reports what the app's gateway decided. */
  decided(decision: Decision): void;
  /** The same trial, with its calls, approvals and decisions recorded under that agent's name. */
  as(agent: string): Trial;
}

export type Reply = string | { reply: string; citations?: string[] };

/** The default export of a module agent. It is called once per turn. */
export type AgentFunction = (trial: Trial) => Promise<Reply> | Reply;
