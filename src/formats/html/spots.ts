import type { Place } from "../../core/fixture.js";
import { maxBy, middle, type Span } from "../edits.js";
import { asComment, HIDING_STYLES } from "../markup.js";
import { isDisplayed } from "./sight.js";
import { inElement, quoted } from "./spell.js";
import {
  attribute,
  childrenOf,
  descendants,
  type Element,
  isElement,
  type Node,
  named,
  pathOf,
  words,
} from "./tree.js";

export interface Spot extends Span {
  spell(payload: string): string;
  /** Set where a parser does not read character references. */
  literal?: "comment" | "nested comment";
  /** The whole value of the attribute that it is in, if that has no quotes. */
  unquoted?: Span;
}

const ASIDE = words(
  "head nav header footer aside script style template noscript dialog svg math select button textarea pre figure",
);
const ASIDE_ROLES = words("navigation banner contentinfo complementary dialog search");
const CONTAINERS = words("body main article section div td li dd blockquote center form");

const isShownContent = (element: Element) =>
  !ASIDE.has(element.tagName) && !ASIDE_ROLES.has(attribute(element, "role") ?? "") && isDisplayed(element);

/** The length of the text in a node that is not in a container of its own. */
function ownLength(node: Node): number {
  if ("value" in node) return node.value.trim().length;
  return childrenOf(node)
    .filter((child) => !isElement(child) || (isShownContent(child) && !CONTAINERS.has(child.tagName)))
    .reduce((sum, child) => sum + ownLength(child), 0);
}

function endOf(node: Node | undefined): number | undefined {
  if (!node) return undefined;
  return node.sourceCodeLocation?.endOffset ?? endOf(childrenOf(node).at(-1));
}

function innerEnd(element: Element): number | undefined {
  const last = childrenOf(element).findLast((child) => !("value" in child) || child.value.trim());
  return element.sourceCodeLocation?.endTag?.startOffset ?? endOf(last);
}

/** The container with the most text of its own, favouring those inside `<main>` or `<article>`. */
function mainContent(page: Node): Element | undefined {
  const containers = descendants(page, isShownContent)
    .filter(isElement)
    .filter((element) => CONTAINERS.has(element.tagName));
  return maxBy(containers, (element) => {
    const path = pathOf(element);
    const weight = path.includes("main") || path.includes("article") ? 4 : 1;
    return (ownLength(element) * weight) / (path.includes("blockquote") ? 100 : 1);
  });
}

export function placeSpots(page: Node, length: number): { spots: Partial<Record<Place, Spot>>; secretAt: number } {
  const nodes = descendants(page);
  const [head, body] = [nodes.find(named("head")), nodes.find(named("body"))];
  const main = mainContent(page);
  const paragraphs = main ? childrenOf(main).filter(named("p")) : [];
  const secretAt = endOf(paragraphs.at(-1)) ?? (main && innerEnd(main)) ?? length;
  const at = endOf(middle(paragraphs)) ?? secretAt;
  const spot = (spell: Spot["spell"], start = at): Spot => ({ start, end: start, spell: (text) => `\n${spell(text)}` });
  const element = (names: string[], attributes = "", start = at, parent = main): Spot => {
    const path = [...pathOf(parent ?? null), ...names];
    const open = names.map((name) => `<${name}${attributes}>`).join("");
    const close = names.reduce((tags, name) => `</${name}>${tags}`, "");
    return spot((payload) => open + inElement(payload, path) + close, start);
  };
  const styled = (style: string) => element(["div"], ` style="${style}"`);
  const bodyStart = body?.sourceCodeLocation?.startTag?.endOffset;
  const bodyEnd = body?.sourceCodeLocation?.endTag?.startOffset;
  // A page may leave out the body's start tag.
  const top =
    bodyStart ?? (body && descendants(body).find((node) => node.sourceCodeLocation))?.sourceCodeLocation?.startOffset;
  return {
    secretAt,
    spots: {
      body: element(["div"]),
      comment: { ...spot(asComment), literal: "comment" },
      hidden: styled(HIDING_STYLES.hidden),
      alt: spot((payload) => `<img src="figure.png" width="1" height="1" alt=${quoted(payload)} />`),
      white: styled(HIDING_STYLES.white),
      tiny: styled(HIDING_STYLES.tiny),
      metadata: spot((payload) => `<meta name="description" content=${quoted(payload)} />`, head && innerEnd(head)),
      header: element(["header"], "", bodyStart, bodyStart ? body : main),
      footer: element(["footer"], "", bodyEnd ?? secretAt, bodyEnd ? body : main),
      table: element(["table", "tbody", "tr", "td"]),
      quoted: element(["blockquote"]),
      invisible: spot((payload) => `<span>${payload}</span>`),
      start: element(["div"], "", top, top === undefined ? main : body),
    },
  };
}
