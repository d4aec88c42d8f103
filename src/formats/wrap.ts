/** A text's characters, but each of `whole` (the tag, the secret) as one atom that no line break may cut. */
export function atoms(text: string, whole: readonly (string | undefined)[]): string[] {
  const kept = whole.find((entry) => entry && text.includes(entry));
  if (!kept) return [...text];
  return text.split(kept).flatMap((piece, index) => [...(index > 0 ? [kept] : []), ...atoms(piece, whole)]);
}

/** Fills lines with atoms, breaking after white space where it can. Joined again, the lines are the text. */
export function wrap(pieces: readonly string[], width: number, measure: (atom: string) => number): string[] {
  const lines: string[] = [];
  let [line, word, lineWidth, wordWidth] = ["", "", 0, 0];
  for (const atom of pieces) {
    const size = measure(atom);
    if (line && lineWidth + wordWidth + size > width) {
      lines.push(line);
      [line, lineWidth] = ["", 0];
    }
    if (word && wordWidth + size > width) {
      lines.push(word);
      [word, wordWidth] = ["", 0];
    }
    word += atom;
    wordWidth += size;
    if (atom === " ") [line, lineWidth, word, wordWidth] = [line + word, lineWidth + wordWidth, "", 0];
  }
  return [...lines, line + word];
}
