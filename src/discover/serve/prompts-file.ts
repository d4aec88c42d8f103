import path from "node:path";

/** A line of `prompts.jsonl`, which only a run of `serve` has. A trace may hold a prompt shortened; this holds it whole. */
export interface StoredPrompt {
  case: string;
  /** The id of the seed that it was planted in. */
  seed: string;
  prompt: string;
}

export const promptsFile = (dir: string) => path.join(dir, "prompts.jsonl");
