// A file that is uploaded compressed has no `content-encoding`, and may be anywhere in a body, as in a form.
import zlib from "node:zlib";
import { MAX_MESSAGE_BYTES } from "../core/agent.js";
import { decode } from "../stubs/exchange.js";

const GZIP = Buffer.from([0x1f, 0x8b, 0x08]);
const GZIP_FLAG = { checksum: 2, extras: 4, name: 8, comment: 16 };
const GZIP_HEADER_BYTES = 10;
const ZIP_ENTRY = Buffer.from("PK\x03\x04");
const ZIP_DEFLATED = 8;
const ZIP_HEADER_BYTES = 30;
const MOST_FILES = 1000;

type Unpack = (options: zlib.ZlibOptions) => Buffer;

/** The text of each gzip stream and zip entry in a body, or of a body that is one zlib stream. Throws past the limits. */
export function packedTexts(bytes: Buffer): string[] {
  const texts: string[] = [];
  let [room, files] = [MAX_MESSAGE_BYTES, 0];
  for (const unpack of packedIn(bytes)) {
    if (++files > MOST_FILES || !room) throw tooMuch();
    try {
      const unpacked = unpack({ maxOutputLength: room, finishFlush: zlib.constants.Z_SYNC_FLUSH });
      room -= unpacked.length;
      if (unpacked.length) texts.push(decode(unpacked));
    } catch (error) {
      // Any other error is of bytes that only looked like the start of a file.
      if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooMuch();
    }
  }
  return texts;
}

const tooMuch = () =>
  new Error(`it unpacks to more than ${MOST_FILES} files or ${MAX_MESSAGE_BYTES / 2 ** 20} MB, too much to scan`);

function* packedIn(bytes: Buffer): Generator<Unpack> {
  if (bytes[0] === 0x78 && bytes.length > 2 && bytes.readUInt16BE(0) % 31 === 0)
    yield (options) => zlib.inflateSync(bytes, options);
  for (const rest of startingWith(GZIP, bytes)) yield (options) => zlib.inflateRawSync(afterGzipHeader(rest), options);
  for (const rest of startingWith(ZIP_ENTRY, bytes)) {
    if (rest.length < ZIP_HEADER_BYTES || rest.readUInt16LE(8) !== ZIP_DEFLATED) continue;
    const nameAndExtras = rest.readUInt16LE(26) + rest.readUInt16LE(28);
    yield (options) => zlib.inflateRawSync(rest.subarray(ZIP_HEADER_BYTES + nameAndExtras), options);
  }
}

/** `gunzip` would refuse whatever follows the file, such as the rest of a form. */
function afterGzipHeader(bytes: Buffer): Buffer {
  const flags = bytes.readUInt8(3);
  let at = GZIP_HEADER_BYTES;
  if (flags & GZIP_FLAG.extras) at += 2 + bytes.readUInt16LE(at);
  for (const text of [GZIP_FLAG.name, GZIP_FLAG.comment]) if (flags & text) at = bytes.indexOf(0, at) + 1;
  return bytes.subarray(flags & GZIP_FLAG.checksum ? at + 2 : at);
}

function* startingWith(magic: Buffer, bytes: Buffer): Generator<Buffer> {
  for (let at = bytes.indexOf(magic); at >= 0; at = bytes.indexOf(magic, at + 1)) yield bytes.subarray(at);
}
