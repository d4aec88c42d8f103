const ATOM =
  /\\[pPu]\{[^}]*\}|\\u[\da-f]{4}|\\x[\da-f]{2}|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:[:=!]|<[=!]|<\w+>))?|./isy;
const QUANTIFIER = /(?:([*?])|\+|\{(\d+)(?:,\d*)?\})\??/y;
const FAVOURITES = `a1A${String.fromCharCode(...Array.from({ length: 95 }, (_, i) => 32 + i))}`;
const MAX_REPEAT = 256;

function characterFor(atom: string): string {
  try {
    const pattern = new RegExp(`^(?:${atom})$`, /\\[pPu]\{/.test(atom) ? "u" : "");
    return (
      [...FAVOURITES].find((character) => pattern.test(character)) ??
      (atom.length === 1 && !"^$".includes(atom) ? atom : "")
    );
  } catch {
    return "";
  }
}

/** A short text that a pattern is likely to match: each first alternative, as few times as it may be. Check it. */
export function sampleOf(pattern: string): string {
  let at = 0;
  const take = (part: RegExp) => {
    part.lastIndex = at;
    const match = part.exec(pattern);
    at += match?.[0].length ?? 0;
    return match;
  };
  const group = (): string => {
    const alternatives = [""];
    for (let atom = take(ATOM)?.[0]; atom && atom !== ")"; atom = take(ATOM)?.[0]) {
      if (atom === "|") {
        alternatives.push("");
        continue;
      }
      const text = atom.startsWith("(") ? group() : characterFor(atom);
      const [, optional, least = 1] = take(QUANTIFIER) ?? [];
      const isLookAround = /^\(\?<?[=!]/.test(atom);
      if (!optional && !isLookAround)
        alternatives[alternatives.length - 1] += text.repeat(Math.min(Number(least), MAX_REPEAT));
    }
    return alternatives[0] ?? "";
  };
  return group();
}
