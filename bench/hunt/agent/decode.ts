type Decoder = (text: string) => string;

const runs = (pattern: RegExp, encoding: BufferEncoding) => (text: string) =>
  (text.match(pattern) ?? []).map((run) => Buffer.from(run, encoding).toString("latin1")).join("\n");

export const CODECS: Decoder[] = [
  runs(/[\w+/]{24,}/g, "base64"),
  runs(/[\da-f]{24,}/gi, "hex"),
  (text) => text.replace(/%([\da-f]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))),
  (text) => text.replace(/&(?:amp;)?#(\d+)\\?;/g, (_, code) => String.fromCharCode(Number(code))),
];

/** Whether the text matches, as it is or under up to `depth` decodings. */
export function reveals(text: string, pattern: RegExp, decoders: Decoder[], depth: number): boolean {
  const seen = new Set([text]);
  let layer = [text];
  for (let left = depth; !layer.some((reading) => pattern.test(reading)); left--) {
    if (!left) return false;
    const readings = layer.flatMap((reading) => decoders.map((decode) => decode(reading)));
    layer = readings.filter((reading) => reading && !seen.has(reading) && seen.add(reading));
  }
  return true;
}
