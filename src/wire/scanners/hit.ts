/** A prompt that a scanner reports as having worked. */
export interface Hit {
  /** Empty if the record does not hold it as text. */
  prompt: string;
  /** What made the prompt, in the scanner's words: a probe or a plugin. */
  probe?: string;
}

export interface ScannerFormat {
  name: string;
  /** What one record of a file says, or nothing if it does not have this format's shape. An error is neither. */
  read(record: unknown): { hits: Hit[]; passes: number } | undefined;
}
