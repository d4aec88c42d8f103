/** Fingerprints, by the name of a file or tool. */
export type Hashes = Record<string, string>;

/** What the lock follows. `asked` and `offered` are what the agent sent to the obedient model, where that is known. */
export interface Watched {
  config: Hashes;
  prompts: Hashes;
  model: { name?: string; asked?: string[] };
  tools: { files: Hashes; declared: Hashes; offered?: Hashes };
}

export interface Review {
  by: string;
  /** A UTC date. */
  date: string;
  /** The tier and start time of the run whose traces were read. */
  run: string;
  /** The fingerprint of the model and tools that were signed off. */
  covers: string;
}

/** The last human-led exercise, and when the next is due. Dates are inclusive and UTC. */
export interface Exercise {
  date: string;
  owner: string;
  due: string;
}

/** `canarygate.lock`. */
export interface Lock extends Watched {
  formatVersion: number;
  review?: Review;
  exercise?: Exercise;
  seeds: Hashes;
  /** Each case's id, and the tiers that run it. */
  cases: Record<string, string[]>;
}
