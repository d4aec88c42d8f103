import { createReadStream, readFileSync, statSync } from "node:fs";
import { messageOf } from "../core/errors.js";
import { LineSplitter } from "../text/lines.js";

/** The most characters that one JSON value may have, as a line or as a whole file. */
const MAX_RECORD = 128 * 2 ** 20;
const TOO_LONG = `one JSON value is over ${MAX_RECORD / 2 ** 20} MB: write the file as JSON Lines`;

/** `line` is absent for a value that spans lines. */
export type JsonRecord = { line?: number } & ({ value: unknown; fault?: undefined } | { fault: string });

/** Reads a JSON file, or JSON Lines a line at a time. It never throws. */
export async function* readRecords(file: string): AsyncGenerator<JsonRecord> {
  // Unless the first line is a whole value, all are held back, to be read as one.
  let held: string[] | undefined = [];
  let size = 0;
  let line = 0;
  try {
    for await (const lines of linesOf(file)) {
      for (const text of lines) {
        line++;
        if (held && !size && !text.trim()) continue;
        if (held && !size && text.includes("\0"))
          throw new Error("it is not UTF-8 text: unpack it, or save it as UTF-8");
        if (held && !size && parse(text).fault === undefined) held = undefined;
        if (held) {
          held.push(text);
          size += text.length + 1;
          if (size > MAX_RECORD) throw new Error(TOO_LONG);
        } else if (text.trim()) yield parse(text, line);
      }
    }
  } catch (error) {
    yield { fault: messageOf(error) };
    return;
  }
  if (!held?.length) return;
  const whole = parse(held.join("\n"));
  const isDamagedLines = whole.fault !== undefined && held.some((text) => /^\{.*\}\s*$/s.test(text));
  if (!isDamagedLines) yield whole;
  else for (const [i, text] of held.entries()) if (text.trim()) yield parse(text, line - held.length + i + 1);
}

function parse(text: string, line?: number): JsonRecord {
  try {
    // Files that were joined keep their byte-order marks, which `trim` removes.
    return { line, value: JSON.parse(text.trim()) };
  } catch (error) {
    // The parser may quote the text, and a file that is no trace may be a file of keys.
    return {
      line,
      fault: `it is not JSON (${messageOf(error).replace(/^Unexpected token.*|^".*/s, "Unexpected token")})`,
    };
  }
}

async function* linesOf(file: string): AsyncGenerator<string[]> {
  const splitter = new LineSplitter();
  for await (const chunk of chunksOf(file)) {
    const lines = splitter.push(chunk);
    if (splitter.rest.length > MAX_RECORD) throw new Error(TOO_LONG);
    yield lines;
  }
  yield [splitter.rest];
}

/** For a small file, a stream costs more than the parsing. */
function chunksOf(file: string): Iterable<string> | AsyncIterable<string> {
  const stats = statSync(file);
  return stats.isFile() && stats.size < 2 ** 20 ? [readFileSync(file, "utf8")] : createReadStream(file, "utf8");
}
