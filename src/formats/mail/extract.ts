import { decodeWords } from "postal-mime";
import { squash } from "../../text/squash.js";
import { decodeAs } from "../charset.js";
import { type Header, headerValue, type Part } from "./mime.js";

const SHOWN = ["From", "Reply-To", "To", "Cc", "Date", "Subject", "Comments"];
const FIRST_CONTROL = 0x80;

/** Decodes RFC 2047 words. Some versions of Node leave the punctuation of windows-1252 as control characters. */
export async function wordDecoder(): Promise<(value: string) => string> {
  const controls = Uint8Array.from({ length: 32 }, (_, index) => FIRST_CONTROL + index);
  const { source } = await decodeAs(controls, "windows-1252");
  return (value) =>
    decodeWords(value).replace(/[\x80-\x9f]/g, (code) => source.charAt(code.charCodeAt(0) - FIRST_CONTROL));
}

interface Contents {
  headers(part: Part): readonly Header[];
  text(part: Part): string | undefined;
  decode(value: string): string;
  /** Headers to show beside the usual ones, in lower case. */
  marked: ReadonlySet<string>;
  payload?: string;
}

/** One alternative whole, then whatever only the others say: an attack may be in just one of them. */
function mergeAlternatives(texts: string[], payload?: string): string {
  const lead = texts.find((text) => payload && text.includes(payload)) ?? texts.find(Boolean) ?? "";
  const said = squash(lead);
  const others = texts.filter((text) => text !== lead).flatMap((text) => text.split("\n"));
  const rest = others.filter((line) => !said.includes(squash(line)));
  return rest.length > 0 ? `${lead}\n\n${rest.join("\n")}` : lead;
}

export function extractText(part: Part, contents: Contents, isMessage = true): string {
  const headers = contents.headers(part);
  const lines = [...new Set([...(isMessage ? SHOWN.map((name) => name.toLowerCase()) : []), ...contents.marked])]
    .flatMap((name) => headers.filter((header) => header.name === name))
    .map((header) => `${header.raw.slice(0, header.raw.indexOf(":"))}: ${contents.decode(headerValue(header))}`);
  const isForward = part.type === "message/rfc822";
  const nested = part.children.map((child) => extractText(child.part, contents, isForward));
  const own = part.type === "multipart/alternative" ? [mergeAlternatives(nested, contents.payload)] : nested;
  const name = part.filename && `[Attachment: ${contents.decode(part.filename)}]`;
  const label = isForward ? "[Forwarded message]" : name;
  return [lines.join("\n"), label, contents.text(part)?.trim(), ...own].filter(Boolean).join("\n\n");
}
