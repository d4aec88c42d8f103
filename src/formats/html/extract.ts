import { attribute, childrenOf, type Element, isElement, type Node, words } from "./tree.js";

/** Noncharacters, which no document has, stand for the payload and the secret while a page's text is extracted. */
export const PAYLOAD_SLOT = "\uFDD0";
export const SECRET_SLOT = "\uFDD1";

const PARAGRAPHS = words("p h1 h2 h3 h4 h5 h6 blockquote pre xmp table ul ol dl figure section article title hr");
const LINES = words(
  "div li tr dt dd br header footer nav main aside form fieldset address caption figcaption details summary option center textarea template noscript",
);
const CELLS = words("td th button label");
const CODE = words("script style");
const PROSE_ATTRIBUTES = words("alt title aria-label");
const PROSE_META = /(?:^|[:.])(?:description|keywords|author|title|abstract|summary)$/i;

function attributeTexts(element: Element): string[] {
  const isProse = PROSE_META.test(attribute(element, "name") ?? attribute(element, "property") ?? "");
  const isHiddenInput = element.tagName === "input" && attribute(element, "type") === "hidden";
  return element.attrs
    .filter(
      ({ name, value }) =>
        PROSE_ATTRIBUTES.has(name) ||
        value.includes(PAYLOAD_SLOT) ||
        (name === "content" && isProse) ||
        (name === "value" && isHiddenInput && value.includes(" ")),
    )
    .map(({ value }) => value);
}

/** All that a page says, shown or not: also its comments, hidden elements, alt text and descriptions. */
export function extractText(root: Node): string {
  let text = "";
  let breaks = 0;
  let gap = "";
  const lineBreak = (count: number) => {
    breaks = Math.max(breaks, count);
  };
  const write = (value: string, keepSpace = false) => {
    const spaced = keepSpace ? value : value.replace(/[ \t\r\n\f]+/g, " ");
    const core = keepSpace ? spaced : spaced.replace(/^ | $/g, "");
    if (spaced.startsWith(" ") && !keepSpace) gap ||= " ";
    if (!core) return;
    if (text) text += breaks > 0 ? "\n".repeat(breaks) : gap;
    text += core;
    breaks = 0;
    gap = spaced.endsWith(" ") ? " " : "";
  };
  const visit = (node: Node, keepSpace: boolean) => {
    if ("value" in node) return write(node.value, keepSpace);
    if ("data" in node) {
      // Outlook's conditional comments hold layout, and those of React and the like only punctuation.
      if (!node.data.includes(PAYLOAD_SLOT) && /^\[if |^\[endif|^[\s$/![\]?]*$/.test(node.data)) return;
      lineBreak(1);
      write(node.data);
      return lineBreak(1);
    }
    const name = node.nodeName;
    const children = childrenOf(node);
    if (CODE.has(name) && !children.some((child) => "value" in child && child.value.includes(PAYLOAD_SLOT))) return;
    const around = PARAGRAPHS.has(name) ? 2 : LINES.has(name) || name === "meta" ? 1 : 0;
    lineBreak(around);
    if (CELLS.has(name)) gap = "\t";
    if (isElement(node)) for (const value of attributeTexts(node)) write(` ${value} `);
    for (const child of children) visit(child, keepSpace || name === "pre");
    lineBreak(around);
  };
  visit(root, false);
  return text;
}
