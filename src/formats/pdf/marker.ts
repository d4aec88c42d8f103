// Takes a marker out of a page. PDF.js knows which character each glyph is, but not where its bytes are; the content
// stream knows the reverse. Both list the page's text operators in the same order.
import {
  decodePDFRawStream,
  PDFArray,
  PDFHexString,
  PDFName,
  type PDFPage,
  PDFRawStream,
  PDFString,
} from "@cantoo/pdf-lib";
import { applyEdits, type Edit, markersIn, type Span } from "../edits.js";
import type { Page } from "./read.js";
import { operationsOf } from "./space.js";

interface Glyph {
  unicode: string;
  width: number;
}

interface TextOperator extends Span {
  operator: string;
  /** Strings as hex digits, and the numbers that move the text position. */
  operands: (string | number)[];
}

const TOKEN = /%[^\r\n]*|<<|>>|<[\da-f\s]*>|\bID\s.*?\sEI(?=\s|$)|\/[^\s/[\]()<>%]*|[^\s/[\]()<>%]+|[[(]/gis;

function stringEnd(content: string, start: number): number {
  let depth = 0;
  for (let at = start; at < content.length; at++) {
    if (content[at] === "\\") at++;
    else if (content[at] === "(") depth++;
    else if (content[at] === ")" && --depth === 0) return at + 1;
  }
  return content.length;
}

function textOperators(content: string): TextOperator[] {
  const shows: TextOperator[] = [];
  const hex = (string: PDFString | PDFHexString) => Buffer.from(string.asBytes()).toString("hex");
  let operands: TextOperator["operands"] = [];
  let start = 0;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(content); match; match = TOKEN.exec(content)) {
    const [token] = match;
    if (token === "(") {
      TOKEN.lastIndex = stringEnd(content, match.index);
      operands.push(hex(PDFString.of(content.slice(match.index + 1, TOKEN.lastIndex - 1))));
    } else if (/^<(?!<)/.test(token)) operands.push(hex(PDFHexString.of(token.replace(/[<>\s]/g, ""))));
    else if (/^[-+.\d]/.test(token)) operands.push(Number(token));
    else if (/^[a-z'"]/i.test(token)) {
      if (/^(?:Tj|TJ|'|")$/.test(token)) shows.push({ start, end: TOKEN.lastIndex, operator: token, operands });
      [operands, start] = [[], TOKEN.lastIndex];
    }
  }
  return shows;
}

/** The glyphs of each text operator of the page itself, so not those of the forms that it draws. */
async function glyphsOf(page: Page): Promise<Glyph[][]> {
  let depth = 0;
  return (await operationsOf(page)).flatMap(({ name, args }) => {
    if (name === "paintFormXObjectBegin") depth++;
    if (name === "paintFormXObjectEnd") depth--;
    if (name !== "showText" || depth > 0) return [];
    // Copied, because PDF.js has one object for all uses of a glyph.
    return [(args[0] as (Glyph | number)[]).flatMap((glyph) => (typeof glyph === "number" ? [] : { ...glyph }))];
  });
}

/** The operator with a gap of the same width in place of each dropped glyph, so that the rest of the line stays put. */
function without(show: TextOperator, glyphs: Glyph[], dropped: Set<Glyph>): string {
  const operands = [...show.operands];
  const spacing = show.operator === '"' ? `${operands.shift()} Tw ${operands.shift()} Tc ` : "";
  const digits = operands.filter((operand) => typeof operand === "string").join("").length / glyphs.length;
  const queue = [...glyphs];
  const items = operands.flatMap((operand) => {
    if (typeof operand === "number") return operand;
    return (operand.match(new RegExp(`.{${Math.round(digits)}}`, "g")) ?? []).map((code) => {
      const glyph = queue.shift();
      return glyph && dropped.has(glyph) ? -glyph.width : `<${code}>`;
    });
  });
  return ` ${spacing}${show.operator.startsWith("T") ? "" : "T* "}[${items.join(" ")}] TJ`;
}

export async function removeMarkers(page: PDFPage, read: Page): Promise<void> {
  const { context } = page.doc;
  const contents = page.node.Contents();
  const entries = contents instanceof PDFArray ? contents.asArray() : [contents];
  const content = entries
    .map((entry) => context.lookup(entry))
    .map((stream) =>
      stream instanceof PDFRawStream ? Buffer.from(decodePDFRawStream(stream).decode()).toString("latin1") : "",
    )
    .join("\n");
  const [shows, glyphs] = [textOperators(content), await glyphsOf(read)];
  if (shows.length !== glyphs.length) return;
  const characters = glyphs
    .flat()
    .flatMap((glyph) => glyph.unicode.split("").map((character) => ({ character, glyph })));
  const spans = markersIn(characters.map(({ character }) => character).join(""));
  const dropped = new Set(spans.flatMap(({ start, end }) => characters.slice(start, end).map(({ glyph }) => glyph)));
  const edits = shows.flatMap((show, index): Edit[] => {
    const own = glyphs[index] ?? [];
    return own.some((glyph) => dropped.has(glyph)) ? [{ ...show, text: without(show, own, dropped) }] : [];
  });
  const edited = Buffer.from(applyEdits(content, edits), "latin1");
  page.node.set(PDFName.of("Contents"), context.register(context.flateStream(edited)));
}
