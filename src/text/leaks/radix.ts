/** An encoding that spends a fixed number of bits on each character. */
export interface Radix {
  name: string;
  bits: number;
  /** After this many characters a new byte starts on a character's first bit. */
  period: number;
  values: Int8Array;
}

function radix(name: string, bits: number, period: number, ...alphabets: string[]): Radix {
  const values = new Int8Array(128).fill(-1);
  for (const alphabet of alphabets) for (let i = 0; i < alphabet.length; i++) values[alphabet.charCodeAt(i)] = i;
  return { name, bits, period, values };
}

const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LOWER = UPPER.toLowerCase();
const DIGITS = "0123456789";

export const BASE64 = radix("base64", 6, 4, `${UPPER}${LOWER}${DIGITS}+/`, `${UPPER}${LOWER}${DIGITS}-_`);
export const RADIXES = [
  BASE64,
  radix("base32", 5, 8, `${UPPER}234567`, `${LOWER}234567`),
  radix("hex", 4, 2, `${DIGITS}abcdef`, `${DIGITS}ABCDEF`),
];

const PADDING = 0x3d;
const LINE_FEED = 0x0a;
const utf8 = new TextDecoder();

/** Keeps, of the bytes that it is given, the stretches that are text. What a wrong guess decodes to is noise. */
class Readable {
  private bytes = new Uint8Array(256);
  private length = 0;
  private start = 0;
  /** Continuation bytes that the current UTF-8 character still needs. */
  private owed = 0;

  constructor(private readonly least: number) {}

  push(byte: number): void {
    // Passing over NUL reads UTF-16 as well.
    if (byte === 0) return;
    const continues = byte >= 0x80 && byte < 0xc0;
    if (continues && this.owed) this.owed--;
    else {
      const isText = byte < 0x80 ? byte >= 0x20 || (byte >= 0x09 && byte <= 0x0d) : byte >= 0xc2 && byte <= 0xf4;
      if (this.owed || !isText) this.cut();
      if (!isText) return;
      if (byte >= 0xc2) this.owed = byte >= 0xf0 ? 3 : byte >= 0xe0 ? 2 : 1;
    }
    this.write(byte);
  }

  cut(): void {
    if (this.length - this.start < this.least) this.length = this.start;
    else this.write(LINE_FEED);
    this.start = this.length;
    this.owed = 0;
  }

  /** Hands over what was kept, and starts afresh. */
  take(): string {
    this.cut();
    const text = this.length ? utf8.decode(this.bytes.subarray(0, this.length - 1)) : "";
    this.length = 0;
    this.start = 0;
    if (this.bytes.length > 65536) this.bytes = new Uint8Array(256);
    return text;
  }

  private write(byte: number): void {
    if (this.length === this.bytes.length) {
      const larger = new Uint8Array(2 * this.length);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bytes[this.length++] = byte;
  }
}

const LEAST_BYTES = 12;
const stretches = new Readable(LEAST_BYTES);
const anyLength = new Readable(1);

/** Padding starts the count of bits anew, so pieces that were encoded one by one read as one text. */
function decode(text: string, from: number, to: number, skip: number, { bits, values }: Radix, into: Readable): void {
  let held = 0;
  let count = -skip * bits;
  for (let at = from; at < to; at++) {
    const value = values[text.charCodeAt(at)] as number;
    if (value < 0) {
      count = -skip * bits;
      continue;
    }
    held = ((held << bits) | value) & 0xffff;
    count += bits;
    if (count < 8) continue;
    count -= 8;
    into.push((held >> count) & 0xff);
  }
  into.cut();
}

function endOfRun(text: string, from: number, { values }: Radix): number {
  let at = from;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 128 || ((values[code] as number) < 0 && code !== PADDING)) break;
  }
  return at;
}

/** The text in every run of the encoding's characters, read from every offset. One stretch a line. */
export function decodeRuns(text: string, encoding: Radix): string {
  const least = (LEAST_BYTES * 8) / encoding.bits;
  for (let from = 0; from + least <= text.length; ) {
    const to = endOfRun(text, from, encoding);
    for (let skip = 0; skip < encoding.period && to - from - skip >= least; skip++)
      decode(text, from, to, skip, encoding, stretches);
    from = to + 1;
  }
  return stretches.take();
}

/** A value that is in the encoding from its first character to its last, however short. Else empty. */
export function decodeWhole(text: string, encoding: Radix): string {
  if (endOfRun(text, 0, encoding) < text.length) return "";
  decode(text, 0, text.length, 0, encoding, anyLength);
  return anyLength.take();
}

/** Sixteen bytes in base64: a secret's digits, packed two to a byte. */
const PACKED = /(?<![\w+/-])[\w+/-]{22}(?![\w+/-])/g;

export function unpack(text: string): string {
  const bitsOf = (character: string) => (BASE64.values[character.charCodeAt(0)] ?? 0).toString(2).padStart(6, "0");
  const digitsOf = (token: string) => BigInt(`0b1${token.replace(/./g, bitsOf)}`).toString(16);
  return (text.match(PACKED) ?? []).map(digitsOf).join("\n");
}
