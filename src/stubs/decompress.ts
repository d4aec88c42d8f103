import { Duplex } from "node:stream";
import zlib from "node:zlib";
import { Decompress } from "fzstd";
import { own } from "../core/json.js";

/** So few bytes cannot unpack to more than a reader can stop in time. */
const ZSTD_STEP = 256;

/** Node's own zstd came after the oldest Node that canarygate runs on. */
async function* unzstd(source: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const unpacked: Buffer[] = [];
  const stream = new Decompress((chunk) => unpacked.push(Buffer.from(chunk)));
  for await (const chunk of source) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP) {
      stream.push(chunk.subarray(at, at + ZSTD_STEP));
      yield* unpacked.splice(0);
    }
  }
  stream.push(new Uint8Array(), true);
  yield* unpacked;
}

const DECOMPRESSORS: Record<string, () => Duplex> = {
  gzip: zlib.createGunzip,
  deflate: zlib.createInflate,
  br: zlib.createBrotliDecompress,
  zstd: () => Duplex.from(unzstd),
};

/** The stream that undoes a `content-encoding`, if that is a known one. */
export const decompressor = (encoding: string): Duplex | undefined => own(DECOMPRESSORS, encoding.toLowerCase())?.();
