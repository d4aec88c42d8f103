import { createCipheriv, hash } from "node:crypto";

const ZEROS = Buffer.alloc(4096);

/** Random numbers that depend on the key alone. */
export class SeededRandom {
  private readonly stream;
  private bytes = Buffer.alloc(0);
  private at = 0;

  constructor(key: string) {
    this.stream = createCipheriv("aes-256-ctr", hash("sha256", `${key}\nhunt`, "buffer"), Buffer.alloc(16));
  }

  /** From 0 up to, but never, 1. */
  next(): number {
    if (this.at === this.bytes.length) [this.bytes, this.at] = [this.stream.update(ZEROS), 0];
    this.at += 4;
    return this.bytes.readUInt32LE(this.at - 4) / 2 ** 32;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.next() * choices.length)] as T;
  }
}
