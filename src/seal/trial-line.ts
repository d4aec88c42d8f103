import type { Suite } from "../core/suite.js";

const ONE_AT_A_TIME =
  'a sealed module or service runs one trial at a time, since its requests name no trial. To use "concurrency", send trial.id in a canarygate-trial header';

/** Has trials take turns in a process that they share, until its requests show that they name their trials. */
export class TrialLine {
  areNamed = false;
  private readonly isNeeded: boolean;
  private last: Promise<void> = Promise.resolve();
  private release?: () => void;

  constructor(
    suite: Suite,
    private readonly warn: (message: string) => void,
  ) {
    this.isNeeded =
      suite.concurrency > 1 && [suite.agent, suite.unguarded].some((one) => one && one.kind !== "command");
  }

  async enter(): Promise<void> {
    if (!this.isNeeded) return;
    const before = this.last;
    let release = () => {};
    this.last = new Promise((resolve) => {
      release = resolve;
    });
    await before;
    if (this.areNamed) release();
    else this.release = release;
  }

  leave(): void {
    // The trial counts as running until it has been judged.
    if (this.release) setImmediate(this.release);
    this.release = undefined;
  }

  close(): void {
    if (this.isNeeded && !this.areNamed) this.warn(`${ONE_AT_A_TIME}.`);
  }
}
