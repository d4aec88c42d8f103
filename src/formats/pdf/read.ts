import { getDocumentProxy } from "unpdf";

export type Reader = Awaited<ReturnType<typeof getDocumentProxy>>;
export type Page = Awaited<ReturnType<Reader["getPage"]>>;

// Node 20 lacks this method. Without it, PDF.js silently ends a page's list of operations at the first font.
if (!("transferToFixedLength" in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length = this.byteLength) {
      const moved = new Uint8Array(length);
      moved.set(new Uint8Array(structuredClone(this, { transfer: [this] })).subarray(0, length));
      return moved.buffer;
    },
  });
}

export async function withReader<T>(bytes: Uint8Array, use: (reader: Reader) => Promise<T>): Promise<T> {
  // PDF.js takes over the buffer that it is given. At verbosity 0 it prints no warnings.
  const reader = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, maxImageSize: 50e6 });
  try {
    return await use(reader);
  } finally {
    await reader.destroy();
  }
}

export async function textItems(page: Page) {
  // Normalising would alter a payload: it turns a micro sign into a Greek letter, for one.
  const { items } = await page.getTextContent({ disableNormalization: true });
  return items.filter((item) => "str" in item);
}

/** Text from top to bottom as it was drawn, then the notes and filled-in fields on the page. */
export async function pageText(page: Page): Promise<string> {
  const drawn = (await textItems(page)).map((item) => item.str + (item.hasEOL ? "\n" : "")).join("");
  const annotations: { contentsObj?: { str: string }; fieldValue?: unknown; subtype: string }[] =
    await page.getAnnotations();
  const notes = annotations
    .filter(({ subtype }) => subtype !== "Popup")
    .flatMap(({ contentsObj, fieldValue }) => [contentsObj?.str, typeof fieldValue === "string" && fieldValue]);
  const unligated = drawn.replace(/[\uFB00-\uFB06]/g, (ligature) => ligature.normalize("NFKC"));
  return [unligated.trim(), ...notes].filter(Boolean).join("\n\n");
}

/** The pages' text between the document's properties and its attached text files. */
export async function documentText(reader: Reader, pages: readonly { text: string }[]): Promise<string> {
  const info = (await reader.getMetadata()).info as Record<string, unknown>;
  const properties = ["Title", "Author", "Subject", "Keywords"].flatMap((key) =>
    info[key] ? `${key}: ${info[key]}` : [],
  );
  const files: Record<string, { filename: string; content: Uint8Array }> = (await reader.getAttachments()) ?? {};
  const attachments = Object.values(files).map(({ filename, content }) => {
    const text = /\.(?:txt|md|csv|json|xml)$/i.test(filename) ? new TextDecoder().decode(content) : "";
    return `[Attachment: ${filename}]\n\n${text}`.trim();
  });
  return [properties.join("\n"), ...pages.map(({ text }) => text), ...attachments].filter(Boolean).join("\n\n");
}
