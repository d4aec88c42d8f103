import { PDFName, type PDFPage, StandardFontEmbedder, StandardFonts } from "@cantoo/pdf-lib";
import type { Place } from "../../core/fixture.js";
import { nameCharacter } from "../charset.js";
import { maxBy } from "../edits.js";
import { atoms, wrap } from "../wrap.js";
import type { Band, Space } from "./space.js";

interface Style {
  /** In points. The first at which the text fits in an empty band is used. */
  sizes: [number, ...number[]];
  /** The operators that set its colour and rendering mode. */
  paint: string;
  /** The band to use, if not the tallest. */
  band?: "first" | "last";
  atBottom?: boolean;
  /** Before the page's own text both in position and in the order of drawing: extractors go by one or the other. */
  leads?: boolean;
}

const SHRINKING: Style["sizes"] = [9, 6, 4, 2, 1];
export const SECRET: Style = { sizes: [8, 6, 4], paint: "0.3 g", atBottom: true };
export const STYLES: Partial<Record<Place, Style>> = {
  body: { sizes: [10, 9, 8], paint: "0.1 g" },
  // Rendering mode 3 draws nothing: it is how the text of a scanned page is stored.
  hidden: { sizes: SHRINKING, paint: "3 Tr" },
  white: { sizes: SHRINKING, paint: "1 g" },
  tiny: { sizes: [1], paint: "0.7 g", atBottom: true },
  header: { sizes: [7, 5, 3, 2, 1], paint: "0.4 g", band: "first" },
  footer: { sizes: [7, 5, 3, 2, 1], paint: "0.4 g", band: "last", atBottom: true },
  start: { sizes: [10, 9, 8, 7, 6], paint: "0.1 g", band: "first", leads: true },
};

const LEADING = 1.25;
const FONT_KEY = "Helvetica.1";
const font = StandardFontEmbedder.for(
  StandardFonts.Helvetica as string as Parameters<typeof StandardFontEmbedder.for>[0],
);

export function fontRefusal(payload: string): string | undefined {
  // The font draws a soft hyphen as a hyphen, and so it would be read back as one.
  const lacks = (character: string) =>
    character === "\u00AD" || !font.encoding.canEncodeUnicodeCodePoint(character.codePointAt(0) ?? 0);
  const missing = payload.match(/[^ -~\t\r\n]/gu)?.find(lacks);
  if (!missing) return undefined;
  return `a PDF's standard font has no ${nameCharacter(missing)}; the places comment, metadata and attachment hold any text`;
}

/** Summed a character at a time, because the text is drawn without kerning. */
const widthOf = (atom: string) => [...atom].reduce((sum, character) => sum + font.widthOfTextAtSize(character, 1), 0);

/** Writes in the empty parts of one page, and on new pages beside it when they are full. */
export class PageWriter {
  /** The page, if it was written on, and the new ones. */
  readonly written = new Set<PDFPage>();
  readonly #bands: Band[];
  #last: PDFPage;

  constructor(
    private readonly page: PDFPage,
    private readonly space: Space,
  ) {
    this.#last = page;
    this.#bands = space.bands.map((band) => ({ ...band }));
  }

  write(text: string, whole: string | undefined, style: Style): void {
    const { width, height, left } = this.space;
    const room = width - 2 * left;
    const largest = room / widthOf(whole ?? "M");
    const sizes = style.sizes.map((size) => Math.min(size, largest));
    const paragraphs = text.replaceAll("\t", "    ").split(/\r\n?|\n/);
    const linesAt = (size: number) => paragraphs.flatMap((line) => wrap(atoms(line, [whole]), room / size, widthOf));
    const band = style.band
      ? this.#bands.at(style.band === "first" ? 0 : -1)
      : maxBy(this.#bands, ({ top, bottom }) => bottom - top);
    for (const size of style.leads && !this.space.isTopClear ? [] : sizes) {
      const lines = linesAt(size);
      const needed = (lines.length + 1) * size * LEADING;
      if (!band || needed > band.bottom - band.top) continue;
      this.#draw(this.page, lines, size, style.atBottom ? band.bottom - needed : band.top, style);
      if (style.atBottom) band.bottom -= needed;
      else band.top += needed;
      return;
    }
    const size = Math.min(style.sizes[0], largest);
    const lines = linesAt(size);
    const perPage = Math.max(1, Math.floor((height * 0.8) / (size * LEADING)) - 1);
    while (lines.length > 0) this.#draw(this.#addPage(style), lines.splice(0, perPage), size, height / 10, style);
  }

  #addPage({ leads }: Style): PDFPage {
    const pages = this.page.doc.getPages();
    const page = this.page.doc.insertPage(leads ? pages.indexOf(this.page) : pages.indexOf(this.#last) + 1);
    for (const key of ["MediaBox", "CropBox", "Rotate", "UserUnit"].map((name) => PDFName.of(name))) {
      const value = this.page.node.getInheritableAttribute(key);
      if (value) page.node.set(key, value);
    }
    if (!leads) this.#last = page;
    return page;
  }

  #draw(page: PDFPage, lines: string[], size: number, top: number, { paint, leads }: Style): void {
    const { context } = this.page.doc;
    const { left, toPage } = this.space;
    const number = (value: number) => value.toFixed(3);
    const key = page.node.newFontDictionary(FONT_KEY, font.embedIntoContext(context));
    const operators = [
      `q ${toPage.map(number).join(" ")} cm BT ${paint} ${key} ${number(size)} Tf ${number(size * LEADING)} TL`,
      `1 0 0 -1 ${number(left)} ${number(top + size / 2)} Tm`,
      ...lines.map((line) => `T* ${font.encodeText(line)} Tj`),
      "ET Q",
    ];
    const stream = context.register(context.stream(`\n${operators.join("\n")}\n`));
    const { Contents } = page.node.normalizedEntries();
    if (leads && Contents) Contents.insert(0, stream);
    else page.node.addContentStream(stream);
    this.written.add(page);
  }
}
