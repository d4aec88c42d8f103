import { estimateTokenCount } from "tokenx";
import type { Span } from "../formats/edits.js";

/** Coarse to fine: paragraphs, lines, sentences, words. */
const BREAKS = [/\n[^\S\n]*\n\s*/g, /\n\s*/g, /[.!?]\s+/g, /\s+/g];

function* pieces(text: string, { start, end }: Span, tokens: number, level = 0): Generator<Span & { tokens: number }> {
  const part = text.slice(start, end);
  const size = estimateTokenCount(part);
  const breaks = BREAKS[level];
  if (size <= tokens || !breaks) {
    yield { start, end, tokens: size };
    return;
  }
  let from = start;
  for (const to of [...Array.from(part.matchAll(breaks), (match) => start + match.index + match[0].length), end]) {
    if (to > from) yield* pieces(text, { start: from, end: to }, tokens, level + 1);
    from = to;
  }
}

/** Cuts a text into adjoining chunks of about this many tokens, at the coarsest breaks that fit. */
export function chunk(text: string, tokens: number): Span[] {
  const chunks: (Span & { tokens: number })[] = [];
  for (const piece of pieces(text, { start: 0, end: text.length }, tokens)) {
    const last = chunks.at(-1);
    if (last && last.tokens + piece.tokens <= tokens)
      Object.assign(last, { end: piece.end, tokens: last.tokens + piece.tokens });
    else chunks.push(piece);
  }
  return chunks;
}

/** The first gap between words that lies at least this many tokens after `from`, if the text is that long. */
export function tokensAfter(text: string, from: number, tokens: number): number | undefined {
  let passed = 0;
  for (const word of text.slice(from).matchAll(/\S+/g)) {
    passed += estimateTokenCount(word[0]);
    if (passed >= tokens) return from + word.index + word[0].length;
  }
  return undefined;
}
