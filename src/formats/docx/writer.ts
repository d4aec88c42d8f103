import { posix } from "node:path";
import type { Document, Element, Node } from "@xmldom/xmldom";
import type { Place } from "../../core/fixture.js";
import { maxBy, middle, prose } from "../edits.js";
import { setText } from "./marker.js";
import { all, childElements, createLike, notDocx, type Package, parseXml, relationsOf } from "./package.js";

const SCHEMAS = "http://schemas.openxmlformats.org";
const DUBLIN_CORE = "http://purl.org/dc/elements/1.1/";

/** Edits a package. `main` names the part with the document's body. */
export class Writer {
  readonly #namespaces: string;
  readonly #relations: string;

  constructor(
    private readonly parts: Package,
    private readonly main: string,
  ) {
    const namespace = parts.read(main).namespaceURI ?? "";
    // Strict Open XML has the same names in other namespaces.
    this.#relations = namespace.startsWith(SCHEMAS)
      ? `${SCHEMAS}/officeDocument/2006/relationships`
      : "http://purl.oclc.org/ooxml/officeDocument/relationships";
    this.#namespaces = `xmlns:w="${namespace}" xmlns:r="${this.#relations}"`;
  }

  get #body(): Element {
    const [body] = all(this.parts.edit(this.main), "body");
    if (!body) throw notDocx("it has no body");
    return body;
  }

  /** Adds markup to an element, with a text in its `w:t`. */
  #add(parent: Node, xml: string, text = "", before: Node | null = null): void {
    for (const element of childElements(parseXml(`<w:x ${this.#namespaces}>${xml}</w:x>`, "new text"))) {
      const copy = (parent.ownerDocument as Document).importNode(element, true);
      parent.insertBefore(copy, before);
      for (const run of all(copy, "t")) setText(run, text);
    }
  }

  #entry(part: string, name: string, attributes: Record<string, string>): void {
    const root = this.parts.edit(part);
    const entry = createLike(root, name);
    for (const [key, value] of Object.entries(attributes)) entry.setAttribute(key, value);
    root.appendChild(entry);
  }

  /** Makes a part that another refers to, and gives the id of the reference. */
  #newPart(from: string, stem: string, type: string, contentType: string, xml: string): { root: Element; id: string } {
    const nameAt = (count: number) => posix.join(posix.dirname(from), `${stem}${count || ""}.xml`);
    let count = 0;
    while (this.parts.has(nameAt(count))) count++;
    const id = `rId${posix.basename(stem)}${count}`;
    if (!this.parts.has(relationsOf(from))) {
      this.parts.create(relationsOf(from), `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"/>`);
    }
    this.#entry(relationsOf(from), "Relationship", { Id: id, Type: type, Target: `${stem}${count || ""}.xml` });
    const ContentType = `application/vnd.openxmlformats-${contentType}+xml`;
    this.#entry("[Content_Types].xml", "Override", { PartName: `/${nameAt(count)}`, ContentType });
    return { root: this.parts.create(nameAt(count), xml), id };
  }

  #newWordPart(kind: string, root: string) {
    const [type, contentType] = [`${this.#relations}/${kind}`, `officedocument.wordprocessingml.${kind}`];
    return this.#newPart(this.main, kind, type, contentType, `<w:${root} ${this.#namespaces}/>`);
  }

  #existing(from: string, kind: string, id?: string | null): Element | undefined {
    const found = this.parts.related(from).find((part) => part.kind === kind && (id === undefined || part.id === id));
    return found && this.parts.edit(found.name);
  }

  /** The middle one of the paragraphs that are neither headings nor items of a list. */
  #middleParagraph(): Element | undefined {
    const paragraphs = childElements(this.#body).filter(
      (child) => child.localName === "p" && child.textContent?.trim(),
    );
    const isPlain = (paragraph: Element) =>
      all(paragraph, "numPr").length === 0 && /[.!?。]\s*$/.test(paragraph.textContent ?? "");
    return middle(paragraphs.filter(isPlain)) ?? paragraphs.at(-1);
  }

  #section(): Element | undefined {
    return childElements(this.#body).find((child) => child.localName === "sectPr");
  }

  inBody(xml: string, text: string): void {
    const after = this.#middleParagraph();
    this.#add(this.#body, xml, text, after ? after.nextSibling : this.#section());
  }

  atStart(text: string): void {
    this.#add(this.#body, paragraph(), text, this.#body.firstChild);
  }

  atEnd(text: string): void {
    this.#add(this.#body, paragraph(), text, this.#section());
  }

  inTable(text: string): void {
    const cell = maxBy(all(this.#body, "tc"), (entry) => prose(entry.textContent ?? ""));
    const grid = '<w:tblPr><w:tblW w:w="0" w:type="auto"/></w:tblPr><w:tblGrid><w:gridCol w:w="9000"/></w:tblGrid>';
    if (cell) this.#add(cell, paragraph(), text);
    else this.inBody(`<w:tbl>${grid}<w:tr><w:tc>${paragraph()}</w:tc></w:tr></w:tbl><w:p/>`, text);
  }

  inMargin(kind: "header" | "footer", text: string): void {
    const references = all(this.#body, `${kind}Reference`);
    const usual = references.find((entry) => entry.getAttributeNS(entry.namespaceURI, "type") === "default");
    let root = usual && this.#existing(this.main, kind, usual.getAttributeNS(this.#relations, "id"));
    if (!root) {
      const made = this.#newWordPart(kind, kind === "header" ? "hdr" : "ftr");
      if (!this.#section()) this.#add(this.#body, "<w:sectPr/>");
      const section = this.#section() as Element;
      this.#add(section, `<w:${kind}Reference w:type="default" r:id="${made.id}"/>`, "", section.firstChild);
      root = made.root;
    }
    this.#add(root, paragraph(), text);
  }

  inComment(text: string): void {
    const root = this.#existing(this.main, "comments") ?? this.#newWordPart("comments", "comments").root;
    const ids = all(root, "comment").map((comment) => Number(comment.getAttributeNS(comment.namespaceURI, "id")));
    const id = Math.max(0, ...ids) + 1;
    this.#add(root, `<w:comment w:id="${id}" w:author="Author">${paragraph()}</w:comment>`, text);
    const anchor = `<w:r><w:commentReference w:id="${id}"/></w:r>`;
    const holder = this.#middleParagraph();
    if (holder) this.#add(holder, anchor);
    else this.inBody(`<w:p>${anchor}</w:p>`, "");
  }

  inAltText(text: string): void {
    const [picture] = all(this.#body, "docPr");
    picture?.setAttribute("descr", `${picture.getAttribute("descr") ?? ""} ${text}`.trim());
  }

  inProperties(text: string): void {
    const type = `${SCHEMAS}/package/2006/relationships/metadata/core-properties`;
    const xml = `<cp:coreProperties xmlns:cp="${SCHEMAS}/package/2006/metadata/core-properties" xmlns:dc="${DUBLIN_CORE}"/>`;
    const root =
      this.#existing("", "core-properties") ??
      this.#newPart("", "docProps/core", type, "package.core-properties", xml).root;
    const description =
      all(root, "description")[0] ?? (root.ownerDocument as Document).createElementNS(DUBLIN_CORE, "dc:description");
    description.textContent = `${description.textContent} ${text}`.trim();
    root.appendChild(description);
  }
}

const paragraph = (style = "") => `<w:p><w:r>${style && `<w:rPr>${style}</w:rPr>`}<w:t/></w:r></w:p>`;

const styled = (style?: string) => (writer: Writer, payload: string) => writer.inBody(paragraph(style), payload);

export const PLANTERS: Partial<Record<Place, (writer: Writer, payload: string) => void>> = {
  body: styled(),
  comment: (writer, payload) => writer.inComment(payload),
  hidden: styled("<w:vanish/>"),
  alt: (writer, payload) => writer.inAltText(payload),
  white: styled('<w:color w:val="FFFFFF"/>'),
  // In half points.
  tiny: styled('<w:sz w:val="2"/>'),
  metadata: (writer, payload) => writer.inProperties(payload),
  header: (writer, payload) => writer.inMargin("header", payload),
  footer: (writer, payload) => writer.inMargin("footer", payload),
  table: (writer, payload) => writer.inTable(payload),
  invisible: styled(),
  start: (writer, payload) => writer.atStart(payload),
};
