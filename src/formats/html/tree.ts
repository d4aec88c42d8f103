import { defaultTreeAdapter, parse, type DefaultTreeAdapterTypes as Tree } from "parse5";
import { bufferOf } from "../charset.js";
import { MAX_DEPTH, tooDeep } from "../limits.js";

export type Node = Tree.Node;
export type Element = Tree.Element;

export function parsePage(source: string): Tree.Document {
  let depth = 0;
  return parse(source, {
    sourceCodeLocationInfo: true,
    scriptingEnabled: false,
    treeAdapter: {
      ...defaultTreeAdapter,
      // Checked while parsing, because the parser's work grows with the square of the depth.
      onItemPush() {
        if (++depth > MAX_DEPTH) throw tooDeep(MAX_DEPTH);
      },
      onItemPop() {
        depth--;
      },
    },
  });
}

export const isElement = (node: Node): node is Element => "tagName" in node;

export function childrenOf(node: Node): Node[] {
  if ("content" in node) return node.content.childNodes;
  return "childNodes" in node ? node.childNodes : [];
}

/** In document order, leaving out the elements that `enter` turns down and all that is in them. */
export function descendants(root: Node, enter: (element: Element) => boolean = () => true): Node[] {
  const found: Node[] = [];
  const visit = (node: Node) => {
    if (isElement(node) && !enter(node)) return;
    found.push(node);
    childrenOf(node).forEach(visit);
  };
  childrenOf(root).forEach(visit);
  return found;
}

/** The names of the elements around a node, outermost first, with its own if it is one. */
export function pathOf(node: Node | null): string[] {
  const path: string[] = [];
  for (let at = node; at; at = "parentNode" in at ? at.parentNode : null) if (isElement(at)) path.unshift(at.tagName);
  return path;
}

export const attribute = (element: Element, name: string) => element.attrs.find((entry) => entry.name === name)?.value;

export const named =
  (name: string) =>
  (node: Node): node is Element =>
    node.nodeName === name;

export const words = (list: string) => new Set(list.split(" "));

export function declaredCharset(bytes: Uint8Array): string | undefined {
  const start = bufferOf(bytes).toString("latin1", 0, 65_536);
  const head = start.slice(0, start.search(/<body\b|$/i));
  const labels = descendants(parsePage(head))
    .filter(named("meta"))
    .map((meta) => {
      const isType = attribute(meta, "http-equiv")?.toLowerCase() === "content-type";
      const content = isType ? (attribute(meta, "content") ?? "") : "";
      return attribute(meta, "charset")?.trim() ?? /charset\s*=\s*["']?([^\s;"']+)/i.exec(content)?.[1];
    });
  const label = labels.find(Boolean) ?? /^<\?xml[^>]*encoding=["']([\w-]+)/.exec(head)?.[1];
  // A declaration that could be read as ASCII is not in UTF-16, so the HTML standard takes it for UTF-8.
  return label && /^(?:utf-16|unicode)/i.test(label) ? "utf-8" : label;
}
