import { PLACES, type Place, type Planting, type Rendition } from "../../core/fixture.js";
import { type Draft, type Opened, once } from "../draft.js";
import { MARKER } from "../edits.js";
import { FixtureError } from "../limits.js";
import { textHeader } from "./encoding.js";
import { extractText, wordDecoder } from "./extract.js";
import { allParts, fromBytes, type Header, headerValue, isEncoded, type Part, toBytes, withHeader } from "./mime.js";
import { mayBeBody, readMail } from "./read.js";
import { attachment, BOUNDARY, type Change, NOTE_NAME, rewritePart, writeMessage } from "./write.js";

const HEADER_PLACES: Partial<Record<Place, string>> = { header: "Subject", metadata: "Comments" };
const FREE_TEXT = /^(?:subject|comments|keywords|organization|thread-topic|content-description|x-.*)$/;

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

  function plantInHeaders(part: Part, own: Header[], { payload, tag, place }: Planting): Header[] {
    const filling = place ? "" : (payload ?? "");
    const headers = own.map((header) => {
      if (!markedHeaders.has(header)) return header;
      const value = textOf(header).split(MARKER).join(filling);
      return { ...header, raw: textHeader(header.raw.slice(0, header.name.length), value, [tag], ending) };
    });
    const name = part === root && payload && place && HEADER_PLACES[place];
    if (!name) return headers;
    const before = headers.find((header) => header.name === name.toLowerCase());
    return withHeader(headers, textHeader(name, `${before ? textOf(before) : ""} ${payload}`, [tag], ending));
  }

  /** With no planting, the mail as it is. Parts are encoded only when the source or the bytes are asked for. */
  function rendition(planting?: Planting): Rendition {
    const { payload, tag, place, secret } = planting ?? {};
    const chosen = payload ? targets(place) : [];
    const attached = place === "attachment" && payload;
    const drafts = new Map<Part, { draft: Draft; share: Planting }>();
    for (const [part, { editor, hasMarker }] of planting ? texts : []) {
      const share = { ...(chosen.includes(part) && { payload, tag, place }), ...(bodies.includes(part) && { secret }) };
      if (share.payload || share.secret || hasMarker) drafts.set(part, { draft: editor.plant(share), share });
    }
    const headersOf = (part: Part, own = part.headers) => (planting ? plantInHeaders(part, own, planting) : own);

    const changeOf = (part: Part, as: "bytes" | "source"): Change => {
      const [text, planted] = [texts.get(part), drafts.get(part)];
      const change =
        text && planted ? rewritePart(part, text.charset, planted.draft.source, planted.share, ending) : {};
      const headers = headersOf(part, change.headers);
      if (as === "bytes") return { headers, body: change.body };
      const decoded = text && !isEncoded(part) ? toBytes(text.editor.original.source) : undefined;
      return { headers, body: change.shown ?? change.body ?? decoded };
    };
    const whole = (as: "bytes" | "source") => {
      const note = attached ? attachment(attached, tag, ending) : undefined;
      return envelope + writeMessage(root, (part) => changeOf(part, as), ending, note);
    };
    const text = once(() => {
      const message = extractText(root, {
        headers: headersOf,
        text: (part) => (drafts.get(part)?.draft ?? texts.get(part)?.editor.original)?.text() ?? documents.get(part),
        decode,
        marked,
        payload,
      });
      return attached ? `${message}\n\n[Attachment: ${NOTE_NAME}]\n\n${attached}` : message;
    });
    return {
      bytes: async () => (planting ? Buffer.from(mark + whole("bytes"), "latin1") : bytes),
      view: async (as) => (as === "text" ? text() : fromBytes(whole("source"))),
    };
  }

  return {
    places: PLACES.filter((place) => place === "attachment" || HEADER_PLACES[place] || targets(place).length > 0),
    hidesMarker: marked.size > 0 || markedParts.some((part) => !mayBeBody(part) || texts.get(part)?.editor.hidesMarker),
    views: ["text", "source"],
    original: rendition(),
    refusal(payload, place) {
      if (boundaries.some((boundary) => payload.includes(`--${boundary}`)))
        return "the payload has one of the mail's MIME boundaries";
      return targets(place)
        .map((part) => texts.get(part)?.editor.refusal(payload, place))
        .find(Boolean);
    },
    plant: async (planting) => rendition(planting),
  };
}
