import { posix } from "node:path";
import { DOMParser, type Document, type Element, type Node, XMLSerializer } from "@xmldom/xmldom";
import { unzipSync, zipSync } from "fflate";
import { cached } from "../../core/cache.js";
import { messageOf } from "../../core/errors.js";
import { bufferOf } from "../charset.js";
import {
  damaged,
  encrypted,
  FixtureError,
  MAX_DEPTH,
  MAX_UNPACKED_BYTES,
  tooDeep,
  tooLargeUnpacked,
} from "../limits.js";

type Files = Record<string, Uint8Array>;

export const notDocx = (cause: string) => damaged("a DOCX document", cause);

export function unpack(bytes: Uint8Array): Files {
  // Word wraps an encrypted document in the container of its old binary format.
  if (bufferOf(bytes).toString("hex", 0, 4) === "d0cf11e0") {
    throw bufferOf(bytes).includes("EncryptedPackage", 0, "utf16le")
      ? encrypted()
      : notDocx("it is in the old .doc format");
  }
  try {
    let total = 0;
    unzipSync(bytes, {
      filter({ originalSize }) {
        total += originalSize;
        return false;
      },
    });
    if (total > MAX_UNPACKED_BYTES) throw tooLargeUnpacked();
    if (bytes[0] === 0x50 && (bytes[6] ?? 0) & 1) throw encrypted();
    return unzipSync(bytes);
  } catch (error) {
    throw error instanceof FixtureError ? error : notDocx(messageOf(error));
  }
}

export const childElements = (node: Node) =>
  [...node.childNodes].filter((child): child is Element => child.nodeType === 1);

function checkDepth(node: Node, depth: number): void {
  if (depth > MAX_DEPTH) throw tooDeep(MAX_DEPTH);
  for (const child of childElements(node)) checkDepth(child, depth + 1);
}

export function parseXml(xml: string, name: string): Element {
  let document: Document;
  try {
    document = new DOMParser({
      locator: false,
      // The default follows XML 1.1, which would also turn a Unicode line separator into a line feed.
      normalizeLineEndings: (text) => text.replace(/\r\n?/g, "\n"),
      onError(level, message) {
        if (level !== "warning") throw new Error(message);
      },
    }).parseFromString(xml, "text/xml");
  } catch {
    throw notDocx(`${name} is not well-formed XML`);
  }
  checkDepth(document, 0);
  return document.documentElement as Element;
}

export const all = (root: Element, localName: string) => [...root.getElementsByTagNameNS("*", localName)];

/** A new element with the namespace and prefix of another. */
export const createLike = ({ ownerDocument, namespaceURI, prefix }: Element, name: string) =>
  (ownerDocument as Document).createElementNS(namespaceURI, prefix ? `${prefix}:${name}` : name);

/** The parts of a document. Those that are never edited keep their bytes. */
export class Package {
  readonly #parsed = new Map<string, Element>();
  readonly edited = new Set<string>();

  constructor(private readonly files: Files) {}

  has(name: string): boolean {
    return Object.hasOwn(this.files, name) || this.#parsed.has(name);
  }

  read(name: string): Element {
    return cached(this.#parsed, name, () => {
      const bytes = this.files[name];
      if (!bytes) throw notDocx(`it has no ${name}`);
      const charset = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0];
      return parseXml(new TextDecoder(charset).decode(bytes).replace(/^(<\?xml[^>]*)UTF-16/i, "$1UTF-8"), name);
    });
  }

  edit(name: string): Element {
    this.edited.add(name);
    return this.read(name);
  }

  create(name: string, xml: string): Element {
    this.#parsed.set(name, parseXml(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${xml}`, name));
    return this.edit(name);
  }

  /** What a part refers to. The package itself is the part "". */
  related(from: string): { id: string; kind: string; name: string }[] {
    const relations = this.has(relationsOf(from)) ? all(this.read(relationsOf(from)), "Relationship") : [];
    return relations
      .map((relation) => ({
        id: relation.getAttribute("Id") ?? "",
        kind: posix.basename(relation.getAttribute("Type") ?? ""),
        name: posix.resolve("/", posix.dirname(from), relation.getAttribute("Target") ?? "").slice(1),
      }))
      .filter(({ name }) => this.has(name));
  }

  pack(): Uint8Array {
    const write = (name: string) =>
      Buffer.from(new XMLSerializer().serializeToString(this.read(name).ownerDocument as Document));
    const edited = Object.fromEntries([...this.edited].map((name) => [name, write(name)]));
    // A zip file stores local time, so a local date gives the same bytes in every time zone.
    return zipSync({ ...this.files, ...edited }, { mtime: new Date(1980, 0, 1, 12) });
  }
}

export const relationsOf = (name: string) => posix.join(posix.dirname(name), "_rels", `${posix.basename(name)}.rels`);
