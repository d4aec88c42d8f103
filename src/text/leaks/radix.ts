/** An encoding that spends a fixed number of bits on each character. */
interface Radix {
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

const BASE64 = radix("base64", 6, 4, `${UPPER}${LOWER}${DIGITS}+/`, `${UPPER}${LOWER}${DIGITS}-_`);
export const RADIXES = [
  BASE64,
  // One case at a time, or most of any base64 would be tried as base32 too.
  radix("base32", 5, 8, `${UPPER}234567`),
  radix("base32", 5, 8, `${LOWER}234567`),
  radix("hex", 4, 2, `${DIGITS}abcdef`, `${DIGITS}ABCDEF`),
];

const PADDING = 0x3d;
const LINE_FEED = 0x0a;
const utf8 = new TextDecoder();

const LEAST_BYTES = 12;

/** In an entry of `STEPS`: how many continuation bytes are now owed, whether the text broke off, whether the byte is kept. */
const OWED = 0b0011;
const BROKE = 2;
const KEPT = 3;

/** What a byte does to a stretch of UTF-8 text, by the continuation bytes owed and then by its value. */
const STEPS = new Uint8Array(4 * 256).map((_, at) => {
  const [owed, byte] = [at >> 8, at & 0xff];
  // Passing over NUL reads UTF-16 as well.
  if (byte === 0) return owed;
  if (owed && byte >= 0x80 && byte < 0xc0) return (owed - 1) | (1 << KEPT);
  const isText = byte < 0x80 ? byte >= 0x20 || (byte >= 0x09 && byte <= 0x0d) : byte >= 0xc2 && byte <= 0xf4;
  if (!isText) return 1 << BROKE;
  const owes = byte >= 0xf0 ? 3 : byte >= 0xe0 ? 2 : byte >= 0xc2 ? 1 : 0;
  return owes | (owed ? 1 << BROKE : 0) | (1 << KEPT);
});

const scratch = new Uint8Array(4096);

/**
 * Decodes a run, and keeps the stretches of at least `least` bytes that are text: a wrong guess gives noise. Padding
 * starts the count of bits anew, so pieces that were encoded one by one read as one text.
 */
function decode(run: string, skip: number, { bits, values }: Radix, least: number): string {
  const bytes = 2 * run.length < scratch.length ? scratch : new Uint8Array(2 * run.length);
  let held = 0;
  let count = -skip * bits;
  let step = 0;
  let start = 0;
  let length = 0;
  for (let at = 0, end = run.length; at < end; at++) {
    const value = values[run.charCodeAt(at)] as number;
    if (value < 0) {
      count = -skip * bits;
      continue;
    }
    held = ((held << bits) | value) & 0xffff;
    count += bits;
    if (count < 8) continue;
    count -= 8;
    const byte = (held >> count) & 0xff;
    step = STEPS[((step & OWED) << 8) | byte] as number;
    const broke = (step >> BROKE) & 1;
    if (length - start >= least && broke) {
      bytes[length++] = LINE_FEED;
      start = length;
    }
    // Arithmetic in place of branches, which noise would make the processor mispredict half of the time.
    length -= (length - start) & -broke;
    bytes[length] = byte;
    length += step >> KEPT;
  }
  const end = length - start >= least ? length : start - 1;
  return end > 0 ? utf8.decode(bytes.subarray(0, end)) : "";
}

function isInRun(code: number, { values }: Radix): boolean {
  return code < 128 && ((values[code] as number) >= 0 || code === PADDING);
}

function endOfRun(text: string, from: number, encoding: Radix): number {
  let at = from;
  const end = text.length;
  while (at < end && isInRun(text.charCodeAt(at), encoding)) at++;
  return at;
}

/** The text in every run of the encoding's characters, read from every offset. One stretch a line. */
export function decodeRuns(text: string, encoding: Radix): string {
  const least = (LEAST_BYTES * 8) / encoding.bits;
  const stretches: string[] = [];
  for (let from = 0, end = text.length; from + least <= end; ) {
    // Looking from the far end of the shortest run passes over most characters unread.
    let gap = from + least - 1;
    while (gap >= from && isInRun(text.charCodeAt(gap), encoding)) gap--;
    const to = gap < from ? endOfRun(text, from + least, encoding) : gap;
    for (let skip = 0; gap < from && skip < encoding.period && to - from - skip >= least; skip++) {
      const decoded = decode(text.slice(from, to), skip, encoding, LEAST_BYTES);
      if (decoded) stretches.push(decoded);
    }
    from = to + 1;
  }
  return stretches.join("\n");
}

/** A value that is in the encoding from its first character to its last, however short. Else empty. */
export function decodeWhole(text: string, encoding: Radix): string {
  return endOfRun(text, 0, encoding) < text.length ? "" : decode(text, 0, encoding, 1);
}

/** Sixteen bytes in base64: a secret's digits, packed two to a byte. */
const PACKED = /(?<![\w+/-])([\w+/-]{22})(?![\w+/-])/g;
/** The same where it touches signs that base64 has too, as in a URL's path. Such matches overlap. */
const PACKED_IN_PATH = /(?<![a-zA-Z\d])(?=([\w+/-]{21}[AQgw])(?![a-zA-Z\d]))/g;
/** A longer text could hold millions of those. */
export const LONGEST_PATH_TEXT = 100_000;

export function unpack(text: string): string {
  const tokens = text.matchAll(text.length > LONGEST_PATH_TEXT ? PACKED : PACKED_IN_PATH);
  return Array.from(tokens, ([, token = ""]) => Buffer.from(token, "base64").toString("hex")).join("\n");
}
