// The structure of a message, with offsets, which mail libraries do not give. Strings here hold one byte a character.
import { parseHeaderValue } from "nodemailer/lib/mime-funcs";
import type { Span } from "../edits.js";
import { damaged, encrypted, MAX_MAIL_DEPTH, tooDeep } from "../limits.js";

export interface Header {
  /** In lower case. */
  name: string;
  /** All of its lines, with their endings. */
  raw: string;
}

export interface Part {
  headers: Header[];
  /** The blank line after the headers. */
  gap: string;
  body: string;
  type: string;
  params: Record<string, string>;
  encoding: string;
  filename?: string;
  isAttachment: boolean;
  /** With their offsets in `body`. */
  children: (Span & { part: Part })[];
  /** Where the closing delimiter of a multipart starts, with the line break before it. */
  closeAt?: number;
}

const HEADER = /([!-9;-~]+)[ \t]*:[^\n]*(?:\n[ \t][^\n]*)*(?:\n|$)/y;
const SEALED = /^(?:multipart\/encrypted|application\/(?:x-)?pkcs7-mime)$/;

export const fromBytes = (raw: string) => Buffer.from(raw, "latin1").toString();
export const toBytes = (text: string) => Buffer.from(text).toString("latin1");

export const headerValue = ({ raw }: Header) =>
  fromBytes(raw.slice(raw.indexOf(":") + 1))
    .replace(/\r?\n/g, "")
    .trim();

export const isEncoded = (part: Part) => part.encoding === "base64" || part.encoding === "quoted-printable";

function splitMultipart(part: Part, depth: number): void {
  const boundary = part.params.boundary?.replace(/\W/g, "\\$&");
  const pattern = new RegExp(`(?:^|\\r?\\n)--${boundary}(--)?[ \\t]*(?=(\\r?\\n|$))`, "g");
  const delimiters = boundary ? [...part.body.matchAll(pattern)] : [];
  const closing = delimiters.findIndex((delimiter) => delimiter[1]);
  if (delimiters.length === 0 || closing === 0) throw damaged("a mail", `a ${part.type} part has no parts`);
  part.closeAt = delimiters[closing]?.index;
  const childType = part.type === "multipart/digest" ? "message/rfc822" : "text/plain";
  part.children = delimiters.slice(0, closing < 0 ? undefined : closing).map((delimiter, index) => {
    const end = delimiters[index + 1]?.index ?? part.body.length;
    const start = Math.min(end, delimiter.index + delimiter[0].length + (delimiter[2]?.length ?? 0));
    return { start, end, part: parsePart(part.body.slice(start, end), depth + 1, childType) };
  });
}

export function parsePart(raw: string, depth = 0, defaultType = "text/plain"): Part {
  if (depth > MAX_MAIL_DEPTH) throw tooDeep(MAX_MAIL_DEPTH);
  const headers: Header[] = [];
  let at = 0;
  HEADER.lastIndex = 0;
  for (let match = HEADER.exec(raw); match; match = HEADER.exec(raw)) {
    headers.push({ name: match[1]?.toLowerCase() ?? "", raw: match[0] });
    at += match[0].length;
  }
  const gap = /^\r?\n/.exec(raw.slice(at, at + 2))?.[0] ?? "";
  const field = (name: string) => {
    const header = headers.find((entry) => entry.name === name);
    return parseHeaderValue(header ? headerValue(header) : "");
  };
  const [type, disposition] = [field("content-type"), field("content-disposition")];
  const part: Part = {
    headers,
    gap,
    body: raw.slice(at + gap.length),
    type: type.value.toLowerCase() || defaultType,
    params: type.params,
    encoding: field("content-transfer-encoding").value.toLowerCase() || "7bit",
    filename: disposition.params.filename ?? type.params.name,
    isAttachment: disposition.value.toLowerCase() === "attachment",
    children: [],
  };
  if (depth === 0 && SEALED.test(part.type)) throw encrypted();
  if (part.type.startsWith("multipart/")) splitMultipart(part, depth);
  if (part.type === "message/rfc822" && !isEncoded(part)) {
    part.children = [{ start: 0, end: part.body.length, part: parsePart(part.body, depth + 1) }];
  }
  return part;
}

export const allParts = (part: Part): Part[] => [part, ...part.children.flatMap((child) => allParts(child.part))];

/** Replaces a header, or adds it at the end. */
export function withHeader(headers: readonly Header[], raw: string): Header[] {
  const name = raw.slice(0, raw.indexOf(":")).toLowerCase();
  const at = headers.findIndex((header) => header.name === name);
  return at < 0 ? [...headers, { name, raw }] : headers.with(at, { name, raw });
}
