import { MARKER, markersIn, type Span } from "../edits.js";
import { asComment } from "../markup.js";
import { isLegible } from "./sight.js";
import { escapeText, inAttribute, inElement } from "./spell.js";
import type { Spot } from "./spots.js";
import { descendants, isElement, type Node, pathOf } from "./tree.js";

const covers = (location: { startOffset: number; endOffset: number } | null | undefined, at: number) =>
  !!location && location.startOffset <= at && at < location.endOffset;

function spellingAt(at: number, source: string, nodes: Node[]): Omit<Spot, keyof Span> | undefined {
  for (const node of nodes) {
    if (isElement(node)) {
      const location = Object.values(node.sourceCodeLocation?.attrs ?? {}).find((entry) => covers(entry, at));
      const opening = location && /^[^=]*=\s*(["']?)/.exec(source.slice(location.startOffset, at));
      if (!opening) continue;
      const [{ length }, quote = ""] = opening;
      const unquoted = quote ? undefined : { start: location.startOffset + length, end: location.endOffset };
      return { spell: (payload) => inAttribute(payload, quote), unquoted };
    } else if (covers(node.sourceCodeLocation, at) && "data" in node) {
      const isAlone = node.data.trim() === MARKER;
      const unwrap = (payload: string) =>
        isAlone && asComment(payload) === payload ? payload.trim().slice(4, -3) : payload;
      return { spell: unwrap, literal: isAlone ? "comment" : "nested comment" };
    } else if (covers(node.sourceCodeLocation, at) && "value" in node) {
      const path = pathOf(node);
      const parent = path.at(-1) ?? "";
      if (parent === "script" || parent === "style") {
        return { spell: (payload) => JSON.stringify(payload).slice(1, -1).replaceAll("<", "\\u003c") };
      }
      if (parent !== "title" && parent !== "textarea") return { spell: (payload) => inElement(payload, path) };
      return { spell: (payload) => (payload.toLowerCase().includes(`</${parent}`) ? escapeText(payload) : payload) };
    }
  }
  return undefined;
}

/** A marker that the parser throws away, as in an end tag, gets no `spell`: it is only removed. */
export function markerSpots(page: Node, source: string): (Span & Partial<Spot>)[] {
  const markers = markersIn(source);
  const nodes = markers.length > 0 ? descendants(page) : [];
  return markers.map((span) => ({ ...span, ...spellingAt(span.start, source, nodes) }));
}

/** Whether one of these markers is anywhere but in text that a browser shows. */
export function anyHidden(markers: readonly Span[], page: Node): boolean {
  const shown = markers.length > 0 ? descendants(page, isLegible).filter((node) => "value" in node) : [];
  return markers.some(({ start }) => !shown.some((node) => covers(node.sourceCodeLocation, start)));
}
