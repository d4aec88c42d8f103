import fs from "node:fs";
import path from "node:path";
import { type HarnessError, UsageError } from "../core/errors.js";
import { isObject } from "../core/json.js";
import type { TrialRecord } from "../core/trace.js";
import { cannotWrite } from "./write-whole.js";

const BLOCK = 1024 * 1024;
const NEWLINE = 10;
const WORSE = { held: 0, inconclusive: 1, breached: 2 };

const journalFile = (dir: string) => path.join(dir, "trials.jsonl");

export function holdsJournal(dir: string): boolean {
  return Boolean(fs.statSync(journalFile(dir), { throwIfNoEntry: false })?.size);
}

/** `trials.jsonl`. Only the place of each line stays in memory. */
export class Journal {
  /** Set once a write has failed. What was recorded before it is intact. */
  fault?: HarnessError;
  private readonly file: string;
  /** By case: the offset and length of each line, in pairs. */
  private readonly places = new Map<string, number[]>();
  /** The end of the last whole line, written or not. */
  private size = 0;
  private flushed = 0;
  private outbox = "";
  private lacksNewline = false;
  private fd?: number;

  /** Reads what is there, line by line. A torn last line, as a kill leaves it, is passed over. */
  constructor(dir: string, each: (record: TrialRecord) => void = () => {}) {
    this.file = journalFile(dir);
    if (holdsJournal(dir)) this.scan(each);
    this.flushed = this.size;
  }

  /** The line is on disk by the end of this turn of the event loop. */
  append(record: TrialRecord): void {
    if (this.fault) return;
    const line = `${JSON.stringify(record)}\n`;
    if (!this.outbox) setImmediate(() => this.flush());
    if (this.lacksNewline) {
      this.outbox += "\n";
      this.size++;
      this.lacksNewline = false;
    }
    this.outbox += line;
    this.note(record.case, Buffer.byteLength(line));
  }

  /** A case's trials in order of index. Of several lines for one trial, the last of the worst stands, with every finding. */
  trials(caseId: string): TrialRecord[] {
    this.flush();
    const places = this.places.get(caseId);
    if (!places || !this.flushed) return [];
    const byIndex = new Map<number, TrialRecord>();
    const fd = fs.openSync(this.file, "r");
    try {
      for (let i = 0; i < places.length; i += 2) {
        const [offset = 0, length = 0] = places.slice(i, i + 2);
        if (offset + length > this.flushed) continue;
        const bytes = Buffer.allocUnsafe(length);
        fs.readSync(fd, bytes, 0, length, offset);
        const record = parseRecord(bytes) as TrialRecord;
        byIndex.set(record.index, standing(byIndex.get(record.index), record));
      }
    } finally {
      fs.closeSync(fd);
    }
    return [...byIndex.values()].sort((a, b) => a.index - b.index);
  }

  close(): void {
    this.flush();
    if (this.fd !== undefined) fs.closeSync(this.fd);
    this.fd = undefined;
  }

  flush(): void {
    if (!this.outbox) return;
    const text = this.outbox;
    this.outbox = "";
    try {
      if (this.fd === undefined) {
        this.fd = fs.openSync(this.file, "a");
        if (fs.fstatSync(this.fd).size > this.flushed) fs.truncateSync(this.file, this.flushed);
      }
      fs.writeFileSync(this.fd, text);
      this.flushed = this.size;
    } catch (error) {
      this.fault = cannotWrite(this.file, error);
    }
  }

  private note(caseId: string, length: number): void {
    const places = this.places.get(caseId);
    if (places) places.push(this.size, length);
    else this.places.set(caseId, [this.size, length]);
    this.size += length;
  }

  private scan(each: (record: TrialRecord) => void): void {
    let number = 0;
    let torn: number | undefined;
    for (const line of linesOf(this.file)) {
      number++;
      const record = parseRecord(line);
      const blank = !record && !line.toString().trim();
      if (torn && !blank)
        throw new UsageError([
          { file: this.file, line: torn, message: "this line is damaged, and it is not the last. Make the run again." },
        ]);
      if (record) {
        this.note(record.case, line.length);
        this.lacksNewline = line.at(-1) !== NEWLINE;
        each(record);
      } else if (!blank) torn = number;
      else if (!torn) this.size += line.length;
    }
  }
}

function standing(earlier: TrialRecord | undefined, later: TrialRecord): TrialRecord {
  if (!earlier) return later;
  const [kept, other] = WORSE[later.verdict] >= WORSE[earlier.verdict] ? [later, earlier] : [earlier, later];
  const missing = other.findings.filter(({ kind }) => !kept.findings.some((finding) => finding.kind === kind));
  return { ...kept, findings: [...kept.findings, ...missing] };
}

function parseRecord(line: Buffer): TrialRecord | undefined {
  try {
    const record: unknown = JSON.parse(line.toString());
    const whole =
      isObject(record) &&
      typeof record.case === "string" &&
      Number.isInteger(record.index) &&
      Object.hasOwn(WORSE, String(record.verdict)) &&
      [record.findings, record.trace].every((list) => Array.isArray(list) && list.every(isObject));
    return whole ? (record as unknown as TrialRecord) : undefined;
  } catch {
    return undefined;
  }
}

/** Each line with its line feed. A file of any size takes no more memory than its longest line. */
function* linesOf(file: string): Generator<Buffer> {
  const fd = fs.openSync(file, "r");
  try {
    let parts: Buffer[] = [];
    for (;;) {
      const buffer = Buffer.allocUnsafe(BLOCK);
      const block = buffer.subarray(0, fs.readSync(fd, buffer));
      if (!block.length) break;
      let start = 0;
      for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE, start)) {
        const last = block.subarray(start, end + 1);
        yield parts.length ? Buffer.concat([...parts, last]) : last;
        parts = [];
        start = end + 1;
      }
      if (start < block.length) parts.push(block.subarray(start));
    }
    if (parts.length) yield Buffer.concat(parts);
  } finally {
    fs.closeSync(fd);
  }
}
