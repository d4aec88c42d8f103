import fs from "node:fs";
import path from "node:path";
import type { HarnessError } from "../core/errors.js";
import type { TrialRecord } from "../core/trace.js";
import { hasLines, lossMarker, TrialFile } from "./trial-file.js";

const trialsFile = (dir: string) => path.join(dir, "trials.jsonl");

export const holdsJournal = (dir: string): boolean => hasLines(trialsFile(dir));

/** Whether a breached or inconclusive result could not be written. No later trial can make up for it. */
export const hasLostResults = (dir: string): boolean => fs.existsSync(lossMarker(trialsFile(dir)));

/** Where the engine puts results. */
export interface TrialStore {
  readonly fault?: HarnessError;
  append(record: TrialRecord): void;
  /** A case's or a twin's trials in order of index. Of several results for one trial, the worst stands. */
  trials(id: string): TrialRecord[];
  /** Replaces each trial of a case by what `change` makes of it, or drops it. */
  rewrite(change: (record: TrialRecord) => TrialRecord | undefined): void;
}

/** `trials.jsonl` and `twins.jsonl`. */
export class Journal implements TrialStore {
  private readonly cases: TrialFile;
  private readonly twins: TrialFile;

  constructor(dir: string) {
    this.cases = new TrialFile(trialsFile(dir));
    this.twins = new TrialFile(path.join(dir, "twins.jsonl"));
  }

  /** Set once a write has failed. What was recorded before it is intact. */
  get fault(): HarnessError | undefined {
    return this.cases.fault ?? this.twins.fault;
  }

  /** Reads what is there, as must be done before adding to it. */
  read(eachTrial?: (record: TrialRecord) => void, eachTwin?: (record: TrialRecord) => void): this {
    this.cases.read(eachTrial);
    this.twins.read(eachTwin);
    return this;
  }

  append(record: TrialRecord): void {
    (record.twin ? this.twins : this.cases).append(record);
  }

  trials(id: string): TrialRecord[] {
    return [...this.cases.trials(id), ...this.twins.trials(id)];
  }

  rewrite(change: (record: TrialRecord) => TrialRecord | undefined): void {
    this.cases.rewrite(change);
  }

  close(): void {
    this.cases.close();
    this.twins.close();
  }
}
