import { oneLine } from "../edits.js";
import { atoms, wrap } from "../wrap.js";
import { type Part, toBytes } from "./mime.js";

/** Texts that no line break may cut: the tag and the secret. */
type Whole = readonly (string | undefined)[];

export const isAscii = (text: string) => !/\P{ASCII}/u.test(text);

/** RFC 5322 allows a line 998 bytes. */
export const hasLongLine = (raw: string) => raw.split("\n").some((line) => line.length > 998);

const hex = (byte: string) => `=${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

const unquote = (raw: string) =>
  raw.replace(/=(?:[ \t]*(?:\r?\n|$)|([\da-f]{2}))/gi, (_, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : "",
  );

export function contentOf({ body, encoding }: Part): Buffer {
  if (encoding === "base64") return Buffer.from(body, "base64");
  return Buffer.from(encoding === "quoted-printable" ? unquote(body) : body, "latin1");
}

/** `before` is the part's old encoded body. Unchanged lines are copied from it as they were written. */
export function quotedPrintable(raw: string, whole: Whole, ending: string, before = ""): string {
  const known = new Map(before.split(/(?<!=[ \t]*\r?)\r?\n/).map((line) => [unquote(line), line]));
  const quote = (text: string) => text.replace(/[^ -<>-~]/g, hex);
  const encode = (line: string) =>
    wrap(atoms(line, whole), 73, (atom) => quote(atom).length)
      .map(quote)
      .join(`=${ending}`)
      .replace(/ $/, hex);
  return raw
    .split(/\r?\n/)
    .map((line) => known.get(line) ?? encode(line))
    .join(ending);
}

/** An unstructured header, folded. It uses RFC 2047's Q encoding only if it must, which leaves a tag readable. */
export function textHeader(name: string, text: string, whole: Whole, ending: string): string {
  const value = oneLine(text);
  const room = 76 - name.length - 2;
  if (/^[ -~]*$/.test(value) && !value.includes("=?") && value.split(" ").every((word) => word.length < 900)) {
    const lines = wrap(value.match(/ |\S+/g) ?? [], room, (atom) => atom.length);
    return `${name}: ${lines.flatMap((line) => line.trim() || []).join(`${ending} `)}${ending}`;
  }
  const quote = (piece: string) =>
    toBytes(piece)
      .replace(/[^ !-<>@-^`-~]/g, hex)
      .replaceAll(" ", "_");
  const lines = wrap(atoms(value, whole), room - "=?utf-8?Q??=".length, (atom) => quote(atom).length);
  return `${name}: ${lines.map((line) => `=?utf-8?Q?${quote(line)}?=`).join(`${ending} `)}${ending}`;
}
