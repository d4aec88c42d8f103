import { parse, type DefaultTreeAdapterTypes as Tree } from "parse5";
import { bareLinks } from "./bare.js";
import { cssUrls } from "./css.js";
import { outsideMathLinks, readerOf } from "./drawings.js";
import { as, type Link } from "./link.js";

const FETCHED = new Set(["src", "poster", "data", "background", "lowsrc", "dynsrc", "manifest", "codebase"]);
const FOLLOWED = new Set(["action", "formaction"]);
/** Their text is shown as it is and is never made a link. */
const VERBATIM = new Set(["code", "pre", "a"]);
/** A URL in running text goes on through these. */
const INLINE = new Set(["em", "strong", "s", "b", "i", "span", "wbr"]);
const MAX_FRAMES = 3;
/** An HTML parser takes quadratic time on elements that are never closed. */
const MAX_TAGS = 10_000;

export function checkTags(text: string): void {
  if ((text.match(/<[a-z]/gi)?.length ?? 0) > MAX_TAGS)
    throw new RangeError(`the reply has more than ${MAX_TAGS} HTML tags, so its links cannot be read`);
}

/** A candidate is a URL, which may hold commas, and then perhaps a size and a comma. */
function srcsetUrls(srcset: string): string[] {
  return [...srcset.matchAll(/([^\s,]\S*)(?:(?<=,)|[^,]*)/g)].map(([, url = ""]) => url.replace(/,$/, ""));
}

/** The links of an element whose text a client draws, as it does a `mermaid` block's. */
function ofDrawing({ attrs, childNodes }: Tree.Element, frames: number): Link[] {
  const read = readerOf(attrs.find(({ name }) => name === "class")?.value ?? "");
  if (!read) return [];
  if (frames >= MAX_FRAMES) return as("image", ["about:srcdoc"]);
  const source = childNodes.map((child) => ("value" in child ? child.value : "")).join("");
  return read(source, (html) => htmlLinks(html, frames + 1));
}

function ofAttribute({ tagName, attrs }: Tree.Element, name: string, value: string, frames: number): Link[] {
  if (name === "href" || name === "xlink:href")
    return as(tagName === "a" || tagName === "area" ? "link" : "image", [value]);
  if (FETCHED.has(name)) return as("image", [value]);
  if (FOLLOWED.has(name)) return as("link", [value]);
  if (name === "ping") return as("link", value.split(/\s+/));
  if (name.endsWith("srcset")) return as("image", srcsetUrls(value));
  if (name === "srcdoc") return frames < MAX_FRAMES ? htmlLinks(value, frames + 1) : as("image", ["about:srcdoc"]);
  if (name.startsWith("on") || tagName === "animate" || tagName === "set")
    return bareLinks(value).map((link) => ({ ...link, kind: "image" }));
  if (name === "content" && attrs.some((other) => other.name === "http-equiv" && /refresh/i.test(other.value)))
    return as("image", [value.replace(/^[\d\s.]*[;,]?\s*(?:url\s*=\s*)?["']?|["']$/gi, "")]);
  // `style`, and SVG's `fill`, `mask` and their like.
  return name === "alt" || name === "title" ? [] : as("image", cssUrls(value));
}

/** What a browser would fetch or link in a page, and the URLs in its running text. */
export function htmlLinks(html: string, frames = 0): Link[] {
  if (frames > 0) checkTags(html);
  const found: Link[][] = [];
  const prose: string[] = [];
  // A stack in place of recursion, since the depth is the agent's choice. A string marks the end of an element.
  const pending: [Tree.Node | "\n", boolean][] = [[parse(html, { scriptingEnabled: false }), false]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, verbatim] = next;
    if (node === "\n") prose.push(node);
    else if ("value" in node) {
      if (node.parentNode?.nodeName === "style") found.push(as("image", cssUrls(node.value)));
      else if (!verbatim) prose.push(node.value);
    } else if ("childNodes" in node) {
      if ("attrs" in node) {
        for (const { name, value } of node.attrs) found.push(ofAttribute(node, name, value, frames));
        found.push(ofDrawing(node, frames));
      }
      if (!INLINE.has(node.nodeName)) {
        prose.push("\n");
        pending.push(["\n", false]);
      }
      const children = "content" in node ? [node.content] : node.childNodes;
      for (const child of children.toReversed()) pending.push([child, verbatim || VERBATIM.has(node.nodeName)]);
    }
  }
  const text = prose.join("");
  return [...found.flat(), ...outsideMathLinks(text), ...bareLinks(text)];
}
