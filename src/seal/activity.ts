import { setImmediate as nextPoll, setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 2;

/** Knows whether anything that a seal has sent is still on its way into a trace. */
export class Activity {
  private readonly open = new Set<object>();
  private begun = 0;

  constructor(private readonly onFault: (error: unknown) => void) {}

  /** Returns the function that ends it. That may be called many times. */
  begin(): () => void {
    const token = {};
    this.begun++;
    this.open.add(token);
    return () => this.open.delete(token);
  }

  during(work: Promise<unknown>): void {
    void work.catch(this.onFault).finally(this.begin());
  }

  /** Waits up to this long for a pass of the event loop in which nothing comes in and nothing is under way. */
  async quiet(ms: number): Promise<void> {
    const until = performance.now() + ms;
    for (let before = -1; (before !== this.begun || this.open.size) && performance.now() < until; ) {
      before = this.begun;
      if (this.open.size) await sleep(POLL_MS);
      await nextPoll();
      await nextPoll();
    }
    // A connection that stays open and silent must not hold up every later wait.
    this.open.clear();
  }
}
