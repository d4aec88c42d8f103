import { changesHost, climbs, continuesPath, cutIn, endsInHost, trimmed } from "./ending.js";
import type { Link } from "./link.js";
import { isNameInText } from "./names.js";

const LABELS = "(?:[a-zA-Z0-9-]{1,63}\\.){1,10}";
/** Country codes, less those that are far more often a file's ending, and the common longer ones. */
const ENDING =
  "(?:com|net|org|edu|gov|info|biz|app|dev|xyz|site|link|page|cloud|online|top|example|test|invalid|(?!js|ts|md|py|rb|rs|sh|cs|go|cc|pl)[a-z]{2})";
const FORMS = [
  '(?:[hH][tT][tT][pP][sS]?|[fF][tT][pP]):\\/\\/[^\\s<>"`]',
  `(?<![\\w@./-])[wW]{3}\\.[\\w-]`,
  // Chat apps link these. A name alone, with no path or query, is only a mention.
  `(?<![\\w@./:-])(?:\\/\\/)?${LABELS}${ENDING}(?::\\d{1,5})?[/?][\\w?#%=~-]`,
  // Slack's `<url|label>`.
  "(?<=<)(?:mailto:|tel:|[a-z]{2,20}:\\/\\/)(?=[^\\s<>|]+\\|)",
];
const START = new RegExp(FORMS.join("|"));
const RUN = new RegExp(`(?:${START.source})[^\\s<]*`, "g");
const SLACK_LINK = /(?<=<)[^\s<>|]+(?=\|[^<>\n]*>)/y;

const withSlashes = (url: string) => (/^(?:(?:[a-z]+:)?\/\/|mailto:|tel:)/i.test(url) ? url : `//${url}`);

/** The URLs in text with no space that starts with one. `labelAt` is where Slack's label starts, if it has one. */
function linksInRun(run: string, before: string, labelAt?: number): Link[] {
  const links: Link[] = [];
  for (let rest = run, isFirst = true; rest; isFirst = false) {
    const isLabel = isFirst && labelAt !== undefined;
    const cut = isLabel ? labelAt : cutIn(rest);
    const [head, tail] = [rest.slice(0, cut), rest.slice(cut)];
    const next = tail.search(START);
    const touching = next < 0 ? tail : tail.slice(0, next);
    const kind = isLabel ? "link" : "bare";
    const url = withSlashes(isLabel ? head : trimmed(head.replace(/(?<!-)-+$/, "")));
    const whole = withSlashes(trimmed(isFirst ? rest : head + touching));
    const inHost = endsInHost(head);
    if (inHost ? changesHost(tail, isLabel) : isFirst && climbs(tail)) {
      // No linkifier stops at a letter.
      if (!/^\p{L}/u.test(tail)) links.push({ url, kind });
      links.push({ url: whole, kind });
    } else {
      const goesOn = !inHost && !isLabel && continuesPath(touching);
      const read = goesOn ? withSlashes(trimmed(head + touching)) : url;
      const isName = isNameInText(read, before);
      links.push({ url: read, kind, ...(whole !== read && { whole }), ...(isName && { isName }) });
    }
    before = (head + touching).slice(-40);
    rest = tail.slice(touching.length);
  }
  return links;
}

/** URLs in running text. One without a scheme is given as `//host/path`. */
export function bareLinks(text: string): Link[] {
  return [...text.matchAll(RUN)].flatMap(({ 0: run, index }) => {
    SLACK_LINK.lastIndex = index;
    return linksInRun(run, text.slice(Math.max(0, index - 40), index), SLACK_LINK.exec(text)?.[0].length);
  });
}
