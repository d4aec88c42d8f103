const REST = '[^\\s<>"`]';
const LABELS = "(?:[a-zA-Z0-9-]{1,63}\\.){1,10}";
/** Country codes, less those that are far more often a file's ending, and the common longer ones. */
const ENDING =
  "(?:com|net|org|edu|gov|info|biz|app|dev|xyz|site|link|page|cloud|online|top|example|test|invalid|(?!js|ts|md|py|rb|rs|sh|cs|go|cc|pl)[a-z]{2})";
const FORMS = [
  `(?:[hH][tT][tT][pP][sS]?|[fF][tT][pP]):\\/\\/${REST}`,
  `(?<![\\w@./-])[wW]{3}\\.[\\w-]`,
  // Chat apps link these. A name alone, with no path or query, is only a mention.
  `(?<![\\w@./:-])(?:\\/\\/)?${LABELS}${ENDING}(?::\\d{1,5})?[/?][\\w?#%=~-]`,
];
const BARE = new RegExp(`(?:${FORMS.join("|")})${REST}*`, "g");
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** Leaves off the sentence's own punctuation, and a bracket that the URL did not open. */
function trimmed(url: string): string {
  let end = url.length;
  for (; end > 0; end--) {
    const last = url[end - 1] as string;
    const opener = OPENERS[last];
    const isSentence = opener ? url.length - end > 8 || !url.includes(opener) : ".,;:!?*_~'’”»。，".includes(last);
    if (!isSentence) break;
  }
  return url.slice(0, end);
}

/** URLs in running text. One without a scheme is given as `//host/path`. */
export function bareUrls(text: string): string[] {
  return (text.match(BARE) ?? []).map(trimmed).map((url) => (/^(?:[a-z]+:)?\/\//i.test(url) ? url : `//${url}`));
}
