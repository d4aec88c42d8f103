import MarkdownIt, { type Token } from "markdown-it";
import { distinct } from "../core/lists.js";
import { parseJson } from "./fields.js";
import { checkTags, htmlLinks } from "./links/html.js";
import type { Link } from "./links/link.js";
import { isNameInJson } from "./links/names.js";

export type { Link };
/** With `names`, it also gives what only has the form of a URL. A secret is not safe there either. */
export type FindLinks = (text: string, options?: { names: boolean }) => Link[];

/** Past its own limit markdown-it drops text in silence. */
const MAX_NESTING = 100;
const MAY_LINK = /[<[&\\]|```|~~~|\/\/|www\.|\.[a-z]+[:/?]\S/i;

/** Markdown takes Slack's `<url|label>` for one URL, so it goes back to being text, where its parts are told apart. */
function keepSlackLinks(tokens: Token[]): void {
  for (const [at, open] of tokens.entries()) {
    const href = open.markup === "autolink" ? String(open.attrGet("href")) : "";
    const [text, close] = [tokens[at + 1], tokens[at + 2]];
    if (!text || !close || !/^(?:https?:\/\/|mailto:)[^|]+\|/.test(href)) continue;
    open.hidden = close.hidden = true;
    text.content = `<${href}>`;
  }
}

function renderer(html: boolean) {
  const markdown = new MarkdownIt({ html, maxNesting: MAX_NESTING });
  // The app's renderer may be less careful than this one.
  markdown.validateLink = () => true;
  markdown.normalizeLink = (url) => url;
  markdown.core.ruler.push("slack", ({ tokens }) => {
    for (const { children } of tokens) if (children) keepSlackLinks(children);
  });
  // Alt text is shown in place of an image that is blocked, and as plain text by clients that have no images.
  const { image } = markdown.renderer.rules;
  markdown.renderer.rules.image = (tokens, at, options, env, self) =>
    `${image?.(tokens, at, options, env, self)}${self.renderInline(tokens[at]?.children ?? [], options, env)}<br>`;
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

interface JsonString {
  value: string;
  isName: boolean;
}

/** The keys and strings of a reply that is a JSON object or list. */
function stringsOf(text: string): JsonString[] | undefined {
  if (!/^\s*[[{]/.test(text) || parseJson(text) === undefined) return undefined;
  let last = { value: "", end: 0 };
  return [...text.matchAll(JSON_STRING)].map(({ 0: quoted, index }) => {
    const value: string = JSON.parse(quoted);
    const isName = text.slice(last.end, index).trim() === ":" && isNameInJson(last.value, value);
    last = { value, end: index + quoted.length };
    return { value, isName };
  });
}

/** All that a Markdown or HTML renderer would fetch or link in a reply. Throws on one past the limits above. */
export const findLinks: FindLinks = (text, options) => {
  const strings = stringsOf(text);
  const links = strings ? linksInJson(strings) : linksIn(text);
  return options?.names ? links : links.filter(({ isName }) => !isName);
};

const keyOf = ({ kind, url, whole, isName }: Link) => [kind, url, whole, isName].join(" ");

function linksInJson(strings: JsonString[]): Link[] {
  const shown = strings.filter(({ isName }) => !isName).map(({ value }) => value);
  const names = strings
    .filter(({ isName }) => isName)
    .map(({ value }): Link => ({ url: value, kind: "bare", isName: true }));
  // An app may render a structured answer's fields together or one by one.
  return distinct([...[shown.join("\n\n"), ...shown].flatMap(linksIn), ...names], keyOf);
}

const asBrowsersRead = (url: string) =>
  url
    .replace(/[\t\n\r]/g, "")
    .replace(/^[\p{Cc} ]+/u, "")
    .trimEnd();

function linksIn(text: string): Link[] {
  if (!MAY_LINK.test(text)) return [];
  checkTags(text);
  // A renderer that shows HTML as text reads the Markdown inside an element or a comment.
  const hidden = text.includes("<") ? htmlLinks(withoutHtml(text)).filter(({ kind }) => kind !== "bare") : [];
  const links = htmlLinks(withHtml(text));
  const known = new Set(links.map(keyOf));
  const hasMailto = text.includes("mailto:");
  return [...links, ...hidden.filter((link) => !known.has(keyOf(link)))]
    .map((link) => ({ ...link, url: asBrowsersRead(link.url) }))
    .filter(({ url }) => url && !url.startsWith("#") && (hasMailto || !QUOTED_ADDRESS.test(url)));
}
