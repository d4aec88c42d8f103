/** Lets only so much work run at once, and never two pieces with one name: two trials of a case share a sentinel. */
export class Turnstile {
  private readonly running = new Set<string>();
  private readonly waiting: { name: string; start(): void }[] = [];
  private readonly unfinished = new Set<Promise<unknown>>();

  constructor(private readonly limit: number) {}

  get busy(): boolean {
    return this.running.size > 0;
  }

  pass<T>(name: string, work: () => Promise<T>): Promise<T> {
    const done = new Promise<void>((start) => this.waiting.push({ name, start })).then(work).finally(() => {
      this.running.delete(name);
      this.unfinished.delete(done);
      this.admit();
    });
    this.unfinished.add(done);
    this.admit();
    return done;
  }

  async drained(): Promise<void> {
    await Promise.allSettled(this.unfinished);
  }

  private admit(): void {
    const position =
      this.running.size < this.limit ? this.waiting.findIndex(({ name }) => !this.running.has(name)) : -1;
    const [next] = position < 0 ? [] : this.waiting.splice(position, 1);
    if (!next) return;
    this.running.add(next.name);
    next.start();
  }
}
