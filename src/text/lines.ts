/** Splits text that arrives in chunks, at line feeds only: `readline` also splits at U+2028, which JSON allows in a string. */
export class LineSplitter {
  /** What has come since the last line feed. */
  rest = "";

  /** The lines that this chunk completes, without their line feeds. */
  push(chunk: string): string[] {
    const lines = chunk.split("\n");
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? "";
    return lines;
  }
}

/** Calls `handle` for each whole line of a stream. */
export function onLines(stream: NodeJS.ReadableStream, handle: (line: string) => void): void {
  const splitter = new LineSplitter();
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    for (const line of splitter.push(chunk)) handle(line);
  });
}
