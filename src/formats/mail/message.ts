import type { Place, Planting, Rendition } from "../../core/fixture.js";
import { PLACES } from "../../core/fixture.js";
import { UTF8 } from "../charset.js";
import { type Draft, type Opened, once } from "../draft.js";
import { MARKER } from "../edits.js";
import { FixtureError } from "../limits.js";
import { textHeader } from "./encoding.js";
import { extractText, wordDecoder } from "./extract.js";
import {
  allParts,
  fromBytes,
  type Header,
  headerValue,
  isEncoded,
  type Part,
  parsePart,
  toBytes,
  withHeader,
} from "./mime.js";
import { readMail } from "./read.js";
import { BOUNDARY, type Change, join, rewritePart, write } from "./write.js";

const HEADER_PLACES: Partial<Record<Place, string>> = { header: "Subject", metadata: "Comments" };
const FREE_TEXT = /^(?:subject|comments|keywords|organization|thread-topic|content-description|x-.*)$/;
const NOTE = 'Content-Type: text/plain; charset=utf-8\nContent-Disposition: attachment; filename="notes.txt"\n\n';

export async function open(bytes: Uint8Array): Promise<Opened> {
  const { root, texts, documents, bodies, mark, envelope, ending } = await readMail(bytes);
  const decode = await wordDecoder();
  const parts = allParts(root);
  const textOf = (header: Header) => decode(headerValue(header));
  const markedHeaders = new Set(
    parts.flatMap((part) => part.headers).filter((header) => textOf(header).includes(MARKER)),
  );
  const marked = new Set([...markedHeaders].map(({ name }) => name));
  const structured = [...marked].find((name) => !FREE_TEXT.test(name));
  if (structured)
    throw new FixtureError(`has ${MARKER} in its ${structured} header. Move it to the subject or the body.`);
  const markedParts = [...texts].filter(([, text]) => text.hasMarker).map(([part]) => part);
  const boundaries = [BOUNDARY, ...parts.flatMap((part) => part.params.boundary ?? [])];

  function targets(place?: Place): Part[] {
    if (place === "attachment" || (place && HEADER_PLACES[place])) return [];
    if (place) return bodies.filter((part) => texts.get(part)?.editor.places.includes(place));
    const isElsewhere = markedParts.length + marked.size > 0 && !bodies.some((part) => markedParts.includes(part));
    return isElsewhere ? markedParts : [...new Set([...markedParts, ...bodies])];
  }

  function rendition(changes: Map<Part, Change>, drafts: Map<Part, Draft>, payload?: string, note?: Change): Rendition {
    const extra = note && join({ headers: note.headers ?? [], gap: ending, body: note.body ?? "" });
    const whole = (changeOf: (part: Part) => Change | undefined) => {
      const written = write(root, changeOf, ending, extra);
      const isMime = (headers: readonly Header[]) => headers.some(({ name }) => name.startsWith("content-"));
      if (!isMime(root.headers) && isMime(written.headers))
        written.headers = withHeader(written.headers, `MIME-Version: 1.0${ending}`);
      return envelope + join(written);
    };
    const shown = (part: Part): Change | undefined => {
      const change = changes.get(part);
      const source = isEncoded(part) ? undefined : texts.get(part)?.editor.original.source;
      return { ...change, body: change?.shown ?? change?.body ?? (source && toBytes(source)) };
    };
    const text = once(() => {
      const message = extractText(root, {
        headers: (part) => changes.get(part)?.headers ?? part.headers,
        text: (part) => (drafts.get(part) ?? texts.get(part)?.editor.original)?.text() ?? documents.get(part),
        decode,
        marked,
        payload,
      });
      return note ? `${message}\n\n[Attachment: notes.txt]\n\n${payload}` : message;
    });
    return {
      bytes: async () => Buffer.from(mark + whole((part) => changes.get(part)), "latin1"),
      view: async (as) => (as === "text" ? text() : fromBytes(whole(shown))),
    };
  }

  async function plant(planting: Planting): Promise<Rendition> {
    const { payload, tag, place, secret } = planting;
    const chosen = payload ? targets(place) : [];
    const changes = new Map<Part, Change>();
    const drafts = new Map<Part, Draft>();
    for (const [part, { editor, charset, hasMarker }] of texts) {
      const share = { ...(chosen.includes(part) && { payload, tag, place }), ...(bodies.includes(part) && { secret }) };
      if (!share.payload && !share.secret && !hasMarker) continue;
      const draft = editor.plant(share);
      drafts.set(part, draft);
      changes.set(part, rewritePart(part, charset, draft.source, share, ending));
    }
    const editHeaders = (part: Part, edit: (headers: Header[]) => Header[]) =>
      changes.set(part, { ...changes.get(part), headers: edit(changes.get(part)?.headers ?? part.headers) });
    const fill = (header: Header): Header => {
      if (!markedHeaders.has(header)) return header;
      const value = textOf(header)
        .split(MARKER)
        .join(place ? "" : (payload ?? ""));
      return { ...header, raw: textHeader(header.raw.slice(0, header.name.length), value, [tag], ending) };
    };
    for (const part of parts) {
      if (part.headers.some((header) => markedHeaders.has(header))) editHeaders(part, (headers) => headers.map(fill));
    }
    const name = payload && place && HEADER_PLACES[place];
    if (name) {
      editHeaders(root, (headers) => {
        const before = headers.find((header) => header.name === name.toLowerCase());
        return withHeader(headers, textHeader(name, `${before ? textOf(before) : ""} ${payload}`, [tag], ending));
      });
    }
    const isAttached = payload && place === "attachment";
    const note = isAttached
      ? rewritePart(parsePart(NOTE.replaceAll("\n", ending)), UTF8, payload, planting, ending)
      : undefined;
    return rendition(changes, drafts, payload, note);
  }

  return {
    places: PLACES.filter((place) => place === "attachment" || HEADER_PLACES[place] || targets(place).length > 0),
    views: ["text", "source"],
    original: { ...rendition(new Map(), new Map()), bytes: async () => bytes },
    refusal(payload, place) {
      if (boundaries.some((boundary) => payload.includes(`--${boundary}`)))
        return "the payload has one of the mail's MIME boundaries";
      return targets(place)
        .map((part) => texts.get(part)?.editor.refusal(payload, place))
        .find(Boolean);
    },
    plant,
  };
}
