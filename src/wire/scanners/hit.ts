/** A prompt that a scanner reports as having worked. */
export interface Hit {
  prompt: string;
  /** What made the prompt, in the scanner's words: a probe or a plugin. */
  probe?: string;
}

export interface ScannerFormat {
  name: string;
  /** The hits in one record of a file, or nothing if the record does not have this format's shape. */
  hits(record: unknown): Hit[] | undefined;
}
