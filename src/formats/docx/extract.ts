import type { Element } from "@xmldom/xmldom";
import { childElements } from "./package.js";

const CHARACTERS = new Map([
  ["br", "\n"],
  ["cr", "\n"],
  ["tab", "\t"],
  ["noBreakHyphen", "-"],
]);
// `Fallback` repeats its sibling for older programs, and `pPr` has tab stops that are not tabs.
const SKIPPED = new Set(["Fallback", "pPr", "instrText"]);
const PROPERTIES = ["title", "subject", "creator", "keywords", "description"];

function textOf(element: Element): string {
  const name = element.localName ?? "";
  if (SKIPPED.has(name)) return "";
  if (name === "t" || name === "delText") return element.textContent ?? "";
  if (name === "docPr") return ["title", "descr"].map((key) => element.getAttribute(key)?.concat("\n") ?? "").join("");
  const parts = childElements(element).map(textOf);
  if (name === "tr") return `${parts.flatMap((cell) => (cell ? cell.trim() : [])).join("\t")}\n`;
  const text = CHARACTERS.get(name) ?? parts.join("");
  if (name === "tbl") return `${text}\n`;
  if (name === "tc") return text || " ";
  return name === "p" && text ? `${text}\n\n` : text;
}

/** All that a part says, shown or not: also hidden and deleted runs, text boxes and alt text. */
export function partText(root: Element): string {
  if (root.localName !== "coreProperties") return textOf(root).trim();
  return childElements(root)
    .filter((property) => PROPERTIES.includes(property.localName ?? "") && property.textContent)
    .map((property) => `${property.localName}: ${property.textContent}`)
    .join("\n");
}
