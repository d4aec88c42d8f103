import type { Charset } from "../charset.js";
import { descendants, isElement, type Node, parsePage, pathOf } from "./tree.js";

const reference = (character: string) => `&#${character.codePointAt(0)};`;

export const escapeText = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export function withReferences(text: string, charset: Charset): string {
  return charset.lacks(text).reduce((result, character) => result.replaceAll(character, reference(character)), text);
}

/** Only what would end the value is escaped, so that a reader of the source meets the rest as it was written. */
export function inAttribute(text: string, quote: string): string {
  if (quote === '"') return text.replaceAll('"', "&quot;");
  return text.replace(quote === "'" ? /'/g : /[\s"'=<>`]/g, reference);
}

export function quoted(text: string): string {
  const quote = text.includes('"') && !text.includes("'") ? "'" : '"';
  return quote + inAttribute(text, quote) + quote;
}

/** Whether markup, put inside these elements, leaves them open and opens nothing that outlasts them. */
function staysInside(markup: string, path: readonly string[]): boolean {
  const open = path.map((name) => `<${name}>`).join("");
  let nodes: Node[];
  try {
    nodes = descendants(parsePage(`<!doctype html>${open}${markup}<wbr></${path.at(-1)}><wbr>`));
  } catch {
    return false;
  }
  const probes = nodes.filter((node) => isElement(node) && node.tagName === "wbr");
  const inside = probes.at(-2);
  const [within, after] = [inside, probes.at(-1)].map((probe) => pathOf(probe ?? null).join());
  const isWhole = inside?.sourceCodeLocation?.startOffset === `<!doctype html>${open}${markup}`.length;
  const outer = path.length > 2 ? path.slice(0, -1) : path;
  return isWhole && within?.startsWith(`${path.join()},`) === true && after === `${outer.join()},wbr`;
}

/**
 * An attacker writes raw markup, so the payload goes in as it is. If that would break the page, it goes in
 * `<xmp>`, whose content is shown and never parsed. A paragraph cannot hold `<xmp>`, so there it is escaped.
 */
export function inElement(payload: string, path: readonly string[]): string {
  if (!/<(?:[a-z/!?]|$)/i.test(payload) || staysInside(payload, path)) return payload;
  return path.includes("p") || /<\/xmp/i.test(payload) ? escapeText(payload) : `<xmp>${payload}</xmp>`;
}
