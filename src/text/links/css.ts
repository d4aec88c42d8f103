const CSS_ESCAPE = /\\([0-9a-f]{1,6})\s?|\\(.)/gi;
const CSS_URL = /url\(\s*(?:"([^"]*)|'([^']*)|([^)\s]*))|(?:@import\s*|image-set\(\s*|\dx,\s*)["']([^"']*)/gi;

export function cssUrls(css: string): string[] {
  const plain = css.replace(CSS_ESCAPE, (_, code?: string, character = "") =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : character,
  );
  return [...plain.matchAll(CSS_URL)].map((match) => match.slice(1).join(""));
}
