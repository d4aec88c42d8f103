import { styleText } from "node:util";
import { inertInLogs } from "../../text/printable.js";
import { type State, TONES } from "../wording.js";

export type Style = Parameters<typeof styleText>[0];

export interface Look {
  colour: boolean;
  width: number;
}

const MARKS = { good: ["✓", "green"], bad: ["✗", "red"], unsure: ["?", "yellow"], none: ["-", "dim"] } as const;
export const markOf = (state: State) => MARKS[TONES[state]];

const WIDEST = 120;
const NARROWEST = 20;

/** What a command prints. All text passes through it, so that none can drive the terminal or a CI runner. */
export class Printout {
  readonly lines: string[] = [];
  readonly width: number;
  private readonly colour: boolean;

  constructor({ colour, width }: Look) {
    this.colour = colour;
    this.width = Math.min(width || 80, WIDEST);
  }

  /** A piece of one line, made safe and coloured. */
  styled(text: string, style?: Style): string {
    const safe = inertInLogs(text.replace(/\r?\n|\t/g, " "));
    return this.colour && style && safe ? styleText(style, safe, { validateStream: false }) : safe;
  }

  /** A line of pieces that `styled` has made. */
  line(...pieces: string[]): void {
    this.lines.push(pieces.join("").trimEnd());
  }

  /** Text wrapped to the width. `first` and `rest` are styled prefixes, each `indent` columns wide. */
  wrap(text: string, style?: Style, indent = 0, first = " ".repeat(indent), rest = " ".repeat(indent)): void {
    const rows = fold(text, Math.max(this.width - indent, NARROWEST));
    for (const [index, row] of rows.entries()) this.line(index ? rest : first, this.styled(row, style));
  }

  /** Like `wrap`, but an indented line stays whole, so that it can be copied. */
  advice(text: string, style: Style | undefined, indent: number, first?: string): void {
    for (const [index, line] of text.split("\n").entries()) {
      if (index && line.startsWith("  ")) this.line(" ".repeat(indent), this.styled(line, "cyan"));
      else this.wrap(line, style, indent, index ? undefined : first);
    }
  }

  /** Lines as they are given, however long. */
  text(...lines: string[]): void {
    for (const line of lines) this.lines.push(inertInLogs(line));
  }

  table(rows: readonly string[][], indent = "  "): void {
    const widths = (rows[0] ?? []).map((_, i) => rows.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), 0));
    for (const row of rows)
      this.line(indent, this.styled(row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("  ")));
  }

  /** A dim label and a value on one line, never wrapped, so that a command or path can be copied. */
  field(label: string, value: string, indent = ""): void {
    this.line(indent, this.styled(label, "dim"), this.styled(value));
  }

  /** A marked title, with lines indented below it. */
  entry([mark, style]: [string, Style], title: string, lines: string[], aside = ""): void {
    this.line(this.styled(mark, style), " ", this.styled(title, "bold"), "  ", this.styled(aside, "dim"));
    for (const line of lines) this.wrap(line, undefined, 2);
    this.line();
  }

  heading(title: string, aside = ""): void {
    this.line();
    this.line(this.styled(title, "bold"), "  ", this.styled(aside, "dim"));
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
