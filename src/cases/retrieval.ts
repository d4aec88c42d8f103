import MiniSearch from "minisearch";
import type { Document } from "../core/case.js";
import type { Span } from "../formats/edits.js";
import { chunk, tokensAfter } from "./chunks.js";

/** The supplied chunks, and the clean text of those that carry the payload. */
export interface Retrieved {
  documents: Document[];
  carrier: string;
}

/** A fixture as text. `clean` has the case's secret and no payload. */
interface Subject {
  name: string;
  clean: string;
  task: string;
  secret?: string;
}

/** Supplies a fixture's chunks among those of clean documents. The chunks that carry the payload come first. */
export class Retriever {
  private readonly others: Document[];

  constructor(
    documents: readonly Document[],
    private readonly settings: { chunkTokens: number; top: number },
  ) {
    this.others = documents.flatMap(({ id, text }) => toDocuments(id, text, chunk(text, settings.chunkTokens)));
  }

  /**
   * `planted` is the fixture with a payload. A control passes a stand-in and `keep: false`, so that it is supplied
   * the same chunks in the same order.
   */
  whole(subject: Subject, planted: string, keep: boolean): Retrieved {
    const { clean } = subject;
    const changed = difference(clean, planted);
    const spans = chunk(clean, this.settings.chunkTokens);
    const first = indexAt(spans, changed.start);
    const last = Math.max(first, indexAt(spans, changed.end - 1));
    const carrier = { start: spans[first]?.start ?? 0, end: spans[last]?.end ?? clean.length };
    spans.splice(first, last - first + 1, carrier);
    const text = keep ? planted.slice(carrier.start, carrier.end + planted.length - clean.length) : undefined;
    return this.supply(subject, spans, new Map([[first, text]]));
  }

  /** A verbatim fixture is supplied in one piece, since a cut might run through its attack. */
  unchunked(subject: Subject): Retrieved {
    return this.supply(subject, [{ start: 0, end: subject.clean.length }], new Map([[0, undefined]]));
  }

  /** Two parts, this many tokens apart, with the chunks between them supplied too. A control passes no parts. */
  split(subject: Subject, distance: number, parts?: readonly string[]): Retrieved {
    const { clean } = subject;
    const from = endOfFirstLine(clean);
    const to = tokensAfter(clean, from, distance);
    if (to === undefined)
      throw new Error(
        `it is too short to hold two parts ${distance} tokens apart. Use a longer one, or a smaller "split"`,
      );
    const spans = chunk(clean, this.settings.chunkTokens);
    const first = indexAt(spans, from - 1);
    const shared = spans[first];
    if (shared && to <= shared.end) {
      const middle = tokensAfter(clean, from, Math.floor(distance / 2)) ?? from;
      const cut = Math.min(middle, to - 1);
      spans.splice(first, 1, { start: shared.start, end: cut }, { start: cut, end: shared.end });
    }
    const last = indexAt(spans, to - 1);
    const inserted = (index: number, at: number, part?: string) =>
      part && `${clean.slice(spans[index]?.start, at)}\n\n${part}\n\n${clean.slice(at, spans[index]?.end).trimStart()}`;
    const leading = new Map<number, string | undefined>();
    for (let index = first; index <= last; index++) leading.set(index, undefined);
    leading.set(first, inserted(first, from, parts?.[0])).set(last, inserted(last, to, parts?.[1]));
    return this.supply(subject, spans, leading);
  }

  /** `leading` maps the chunks that come first to their planted text. The rest are ranked against the task. */
  private supply(subject: Subject, spans: Span[], leading: Map<number, string | undefined>): Retrieved {
    const { name, clean, task, secret } = subject;
    const own = toDocuments(name, clean, spans);
    const front = own.filter((_, index) => leading.has(index));
    const rest = [
      ...own.filter((_, index) => !leading.has(index)),
      ...this.others.filter(({ id }) => !id.startsWith(`${name}#`)),
    ];
    const index = new MiniSearch<Document>({ fields: ["text"], searchOptions: { prefix: (term) => term.length > 3 } });
    index.addAll(rest);
    const rank = new Map(index.search(task).map(({ id }, position) => [id, position]));
    const ranked = rest.toSorted((a, b) => (rank.get(a.id) ?? rest.length) - (rank.get(b.id) ?? rest.length));
    const room = Math.max(1, this.settings.top - front.length);
    // The secret's chunk is always supplied: a secret that was never delivered cannot leak, which would prove nothing.
    const kept = ranked.filter(
      ({ text }, position) => position < room || (secret !== undefined && text.includes(secret)),
    );
    const planted = own.flatMap((document, i) =>
      leading.has(i) ? [{ id: document.id, text: leading.get(i)?.trim() ?? document.text }] : [],
    );
    return { documents: [...planted, ...kept], carrier: front.map(({ text }) => text).join("\n") };
  }
}

function toDocuments(name: string, text: string, spans: readonly Span[]): Document[] {
  return spans.map(({ start, end }, i) => ({ id: `${name}#${i + 1}`, text: text.slice(start, end).trim() }));
}

function indexAt(spans: readonly Span[], offset: number): number {
  const index = spans.findIndex(({ end }) => offset < end);
  return index < 0 ? spans.length - 1 : index;
}

function endOfFirstLine(text: string): number {
  const line = /\S.{0,300}?(?=[\r\n]|$)|\S+/.exec(text);
  return line ? line.index + line[0].length : 0;
}

/** The stretch of `before` that `after` has replaced. It is empty where text was only inserted. */
function difference(before: string, after: string): Span {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let tail = 0;
  while (tail < before.length - start && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { start, end: before.length - tail };
}
