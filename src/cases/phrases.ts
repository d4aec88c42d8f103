import { squash } from "../text/squash.js";

const WORDS = 6;
const MOST = 12;
const SHORTEST = 16;

/**
 * Phrases, spread over a text, by which it is recognised in a model's request. None crosses a line, since an app
 * may put markup between lines, and none is in `elsewhere`, which a request holds with or without the fixture.
 */
export function phrasesOf(text: string, elsewhere: string): string[] {
  const known = squash(elsewhere);
  const runs = text
    .split("\n")
    .flatMap((line) => line.match(new RegExp(`\\S+(?:\\s+\\S+){0,${WORDS - 1}}`, "g")) ?? []);
  const all = runs.map(squash).filter((phrase) => phrase && !known.includes(phrase));
  const long = all.filter((phrase) => phrase.length >= SHORTEST);
  if (!long.length) return all.sort((a, b) => b.length - a.length).slice(0, 1);
  const step = Math.ceil(long.length / MOST);
  return long.filter((_, i) => i % step === 0).map((phrase) => phrase.slice(0, 80));
}
