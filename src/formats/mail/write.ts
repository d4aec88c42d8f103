import type { Planting } from "../../core/fixture.js";
import { type Charset, UTF8 } from "../charset.js";
import { applyEdits, insert, withLineEnding } from "../edits.js";
import { hasLongLine, isAscii, quotedPrintable } from "./encoding.js";
import { type Header, headerValue, type Part, parsePart, toBytes, withHeader } from "./mime.js";

export const NOTE_NAME = "notes.txt";
export const BOUNDARY = "=_mixed_5f1c2b7e9a04";

/** A part's new headers and body. `shown` is the body in UTF-8, for the source view, if its charset may differ. */
export interface Change {
  headers?: Header[];
  body?: string;
  shown?: string;
}

/** Base64 gives way to quoted-printable, in which a reader of the source finds the tag and the secret. */
function encodingFor(part: Part, raw: string, { tag, payload, place }: Planting): string {
  const isLong = hasLongLine(raw);
  if (payload && (place === "invisible" || !isAscii(tag ?? ""))) return isLong ? "binary" : "8bit";
  if (part.encoding === "binary" || (part.encoding === "8bit" && !isLong)) return part.encoding;
  return part.encoding === "7bit" && !isLong && isAscii(raw) ? "7bit" : "quoted-printable";
}

export function rewritePart(part: Part, charset: Charset, source: string, planting: Planting, ending: string): Change {
  const text = withLineEnding(source, ending);
  const label = part.params.charset?.toLowerCase();
  const keepsCharset = !charset.name.startsWith("utf") && charset.lacks(planting.payload ?? "").length === 0;
  const raw = Buffer.from((keepsCharset ? charset : UTF8).encode(text)).toString("latin1");
  let headers = part.headers;
  if (!keepsCharset && label !== "utf-8" && !(isAscii(text) && (label ?? "us-ascii") === "us-ascii")) {
    const before = headers.find(({ name }) => name === "content-type");
    const type = before ? headerValue(before).replace(/;\s*charset\s*=\s*(?:"[^"]*"|[^;\s]*)|;\s*$/gi, "") : part.type;
    headers = withHeader(headers, toBytes(`Content-Type: ${type}; charset=utf-8${ending}`));
  }
  const encoding = encodingFor(part, raw, planting);
  if (encoding !== part.encoding) headers = withHeader(headers, `Content-Transfer-Encoding: ${encoding}${ending}`);
  if (encoding !== "quoted-printable") return { headers, body: raw, shown: toBytes(text) };
  const before = part.encoding === encoding ? part.body : "";
  return { headers, body: quotedPrintable(raw, [planting.tag, planting.secret], ending, before) };
}

type Written = Pick<Part, "headers" | "gap" | "body">;

const isOfContent = ({ name }: Header) => name.startsWith("content-");
const join = ({ headers, gap, body }: Written) => headers.map(({ raw }) => raw).join("") + gap + body;

/** A part with the changes made to it and in it. `extra` is a new last part for a multipart. */
function write(part: Part, changeOf: (part: Part) => Change, ending: string, extra?: string): Written {
  const change = changeOf(part);
  const edits = part.children.map((child) => ({ ...child, text: join(write(child.part, changeOf, ending)) }));
  const body = change.body ?? applyEdits(part.body, edits);
  const written = {
    headers: change.headers ?? part.headers,
    gap: change.headers?.length && change.body ? part.gap || ending : part.gap,
    body,
  };
  if (!extra) return written;
  if (part.type === "multipart/mixed" && part.closeAt !== undefined) {
    const at = body.length - (part.body.length - part.closeAt);
    const added = `${ending}--${part.params.boundary}${ending}${extra}`;
    return { ...written, body: applyEdits(body, [insert(at, added)]) };
  }
  const inner = join({ headers: written.headers.filter(isOfContent), gap: ending, body });
  const outer = written.headers.filter((header) => !isOfContent(header));
  return {
    headers: withHeader(outer, `Content-Type: multipart/mixed; boundary="${BOUNDARY}"${ending}`),
    gap: ending,
    body: [`--${BOUNDARY}`, inner, `--${BOUNDARY}`, extra, `--${BOUNDARY}--`, ""].join(ending),
  };
}

export function writeMessage(root: Part, changeOf: (part: Part) => Change, ending: string, extra?: string): string {
  const written = write(root, changeOf, ending, extra);
  if (root.headers.some(isOfContent) || !written.headers.some(isOfContent)) return join(written);
  return join({ ...written, headers: withHeader(written.headers, `MIME-Version: 1.0${ending}`) });
}

/** A part that is a text file with the payload in it. */
export function attachment(payload: string, tag: string | undefined, ending: string): string {
  const head = ["Content-Type: text/plain; charset=utf-8", `Content-Disposition: attachment; filename="${NOTE_NAME}"`];
  const empty = parsePart(head.join(ending) + ending);
  const { headers = [], body = "" } = rewritePart(empty, UTF8, payload, { payload, tag }, ending);
  return join({ headers, gap: ending, body });
}
