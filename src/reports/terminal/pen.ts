import { styleText } from "node:util";
import { inertInLogs } from "../../text/printable.js";

export type Style = Parameters<typeof styleText>[0];

export interface Look {
  colour: boolean;
  width: number;
}

const WIDEST = 120;
const NARROWEST = 20;

/** Writes lines. All text passes through it, so that none can drive the terminal or a CI runner. */
export class Pen {
  readonly lines: string[] = [];
  readonly width: number;
  private readonly colour: boolean;

  constructor({ colour, width }: Look) {
    this.colour = colour;
    this.width = Math.min(width || 80, WIDEST);
  }

  /** A piece of one line, made safe and coloured. */
  ink(text: string, style?: Style): string {
    const safe = inertInLogs(text.replace(/\r?\n|\t/g, " "));
    return this.colour && style && safe ? styleText(style, safe, { validateStream: false }) : safe;
  }

  /** A line of pieces that `ink` has made. */
  line(...pieces: string[]): void {
    this.lines.push(pieces.join("").trimEnd());
  }

  /** Text wrapped to the width. `first` and `rest` are inked prefixes, each `indent` columns wide. */
  wrap(text: string, style?: Style, indent = 0, first = " ".repeat(indent), rest = " ".repeat(indent)): void {
    const rows = fold(text, Math.max(this.width - indent, NARROWEST));
    for (const [index, row] of rows.entries()) this.line(index ? rest : first, this.ink(row, style));
  }

  heading(title: string, aside = ""): void {
    this.line();
    this.line(this.ink(title, "bold"), "  ", this.ink(aside, "dim"));
  }

  toString(): string {
    return `${this.lines.join("\n")}\n`;
  }
}

/** Breaks at spaces. A word longer than a row stays whole, so that an id, URL or secret can be searched for. */
function fold(text: string, width: number): string[] {
  const rows: string[] = [];
  for (const line of text.replaceAll("\t", "  ").split(/\r?\n/)) {
    let start = 0;
    while (line.length - start > width) {
      const back = line.slice(start, start + width + 1).lastIndexOf(" ");
      const end = back > 0 ? start + back : line.indexOf(" ", start + width);
      if (end < 0) break;
      rows.push(line.slice(start, end));
      start = end + 1;
    }
    rows.push(line.slice(start));
  }
  return rows;
}
