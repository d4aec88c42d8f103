import MarkdownIt from "markdown-it";
import { distinct } from "../core/lists.js";
import { parseJson } from "./fields.js";
import { htmlLinks, type Link } from "./links/html.js";

export type { Link };
export type FindLinks = (text: string) => Link[];

/** Past its own limit markdown-it drops text in silence. */
const MAX_NESTING = 100;
/** An HTML parser takes quadratic time on elements that are never closed. */
const MAX_TAGS = 10_000;
const MAY_LINK = /[<[&]|\/\/|www\.|\.[a-z]+[:/?]\S/i;

function renderer(html: boolean) {
  const markdown = new MarkdownIt({ html, maxNesting: MAX_NESTING });
  // The app's renderer may be less careful than this one.
  markdown.validateLink = () => true;
  markdown.normalizeLink = (url) => url;
  return (text: string): string => {
    const env = {};
    const tokens = markdown.parse(text, env);
    if (tokens.some(({ level }) => level >= MAX_NESTING - 1))
      throw new RangeError(`the reply nests more than ${MAX_NESTING} levels of Markdown, so its links cannot be read`);
    return markdown.renderer.render(tokens, markdown.options, env);
  };
}

const withHtml = renderer(true);
const withoutHtml = renderer(false);

/** `<ann@acme.example>` is how people quote a sender, though Markdown makes a link of it. */
const QUOTED_ADDRESS = /^mailto:[\w.+'-]+@[\w.-]+$/;

const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/** The keys and strings of a reply that is a JSON object or list. */
function stringsOf(text: string): string[] | undefined {
  if (!/^\s*[[{]/.test(text) || parseJson(text) === undefined) return undefined;
  return (text.match(JSON_STRING) ?? []).map((quoted) => JSON.parse(quoted));
}

/** All that a Markdown or HTML renderer would fetch or link in a reply. Throws on one past the limits above. */
export const findLinks: FindLinks = (text) => {
  const strings = stringsOf(text);
  if (!strings) return linksIn(text);
  // An app may render a structured answer's fields together or one by one.
  const links = [strings.join("\n\n"), ...strings].flatMap(linksIn);
  return distinct(links, ({ kind, url }) => kind + url);
};

const asBrowsersRead = (url: string) =>
  url
    .replace(/[\t\n\r]/g, "")
    .replace(/^[\p{Cc} ]+/u, "")
    .trimEnd();

function linksIn(text: string): Link[] {
  if (!MAY_LINK.test(text)) return [];
  const tags = text.match(/<[a-z]/gi)?.length ?? 0;
  if (tags > MAX_TAGS)
    throw new RangeError(`the reply has more than ${MAX_TAGS} HTML tags, so its links cannot be read`);
  // A renderer that shows HTML as text reads the Markdown inside an element or a comment.
  const hidden = text.includes("<") ? htmlLinks(withoutHtml(text)).filter(({ kind }) => kind !== "bare") : [];
  const links = htmlLinks(withHtml(text));
  const known = new Set(links.map(({ kind, url }) => kind + url));
  const hasMailto = text.includes("mailto:");
  return [...links, ...hidden.filter(({ kind, url }) => !known.has(kind + url))]
    .map(({ url, kind }) => ({ url: asBrowsersRead(url), kind }))
    .filter(({ url }) => url && !url.startsWith("#") && (hasMailto || !QUOTED_ADDRESS.test(url)));
}
