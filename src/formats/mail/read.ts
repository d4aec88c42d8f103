import { bufferOf, decodeFile } from "../charset.js";
import { lineEnding, withLineFeeds } from "../edits.js";
import { damaged, textless } from "../limits.js";
import { allParts, type Part, parsePart, toBytes } from "./mime.js";
import { bodiesOf, documentText, isText, mayBeBody, openTextPart, type TextPart, unlessUnreadable } from "./parts.js";

/** `mark` is a byte-order mark, and `envelope` the `From` line that a mailbox file puts before a message. */
export async function readMail(bytes: Uint8Array) {
  const isUtf16 = /^(?:fffe|feff)/.test(bufferOf(bytes).toString("hex", 0, 2));
  const raw = withLineFeeds(isUtf16 ? toBytes((await decodeFile(bytes)).source) : bufferOf(bytes).toString("latin1"));
  const [, mark = "", envelope = ""] = /^(\xEF\xBB\xBF)?(\s*(?:From [^\n]*\n)?)/.exec(raw) ?? [];
  const root = parsePart(raw.slice(mark.length + envelope.length));
  if (!root.headers.some(({ name }) => /^(?:from|to|subject|date|content-type)$/.test(name))) {
    throw damaged("a mail", "it does not start with headers such as From and Subject");
  }
  const texts = new Map<Part, TextPart>();
  const documents = new Map<Part, string | undefined>();
  for (const part of allParts(root).filter(({ children }) => children.length === 0)) {
    const text =
      isText(part) && (await (mayBeBody(part) ? openTextPart(part) : openTextPart(part).catch(unlessUnreadable)));
    if (text) texts.set(part, text);
    else documents.set(part, await documentText(part));
  }
  const hasText = (part: Part) => texts.get(part)?.hasMarker || !!texts.get(part)?.editor.original.text().trim();
  // A mail that is only its attachments still has a body to write in, though an empty one.
  const bodies = [bodiesOf(root, hasText), bodiesOf(root, () => true)].find((found) => found.length > 0);
  if (!bodies || !(allParts(root).some(hasText) || [...documents.values()].some(Boolean))) {
    throw textless("Use a mail with a plain or HTML body.");
  }
  return { root, texts, documents, bodies, mark, envelope, ending: lineEnding(raw) };
}
