/** A prompt that a scanner reports as having worked. */
export interface Hit {
  /** Empty if the record does not hold it as text. */
  prompt: string;
  /** What made the prompt, in the scanner's words: a probe or a plugin. */
  probe?: string;
}

/** What one record of a file says, or undefined if it has another format. An error is neither a hit nor a pass. */
export type Reading = { scanner: string; hits: Hit[]; passes: number } | undefined;
