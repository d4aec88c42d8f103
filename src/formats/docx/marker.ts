import type { Element, Node } from "@xmldom/xmldom";
import { applyEdits, MARKER, markersIn } from "../edits.js";
import { all, childElements, createLike } from "./package.js";

const XML = "http://www.w3.org/XML/1998/namespace";

/** Sets the text of a `w:t`. A line feed means nothing there, so each further line follows a `w:br`. */
export function setText(element: Element, text: string): void {
  const next = element.nextSibling;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const holder = index === 0 ? element : createLike(element, "t");
    holder.setAttributeNS(XML, "xml:space", "preserve");
    holder.textContent = line;
    if (index > 0) for (const node of [createLike(element, "br"), holder]) element.parentNode?.insertBefore(node, next);
  }
}

function paragraphOf(node: Node | null): Node | null {
  return !node || node.localName === "p" ? node : paragraphOf(node.parentNode);
}

/** Word cuts text into runs wherever the spelling checker or an edit passed, so a marker may span several. */
function fillRuns(runs: Element[], text: string): void {
  const markers = markersIn(runs.map((run) => run.textContent).join(""));
  let from = 0;
  for (const run of runs) {
    const own = run.textContent ?? "";
    const edits = markers
      .filter(({ start, end }) => start < from + own.length && end > from)
      .map(({ start, end }) => ({
        start: Math.max(0, start - from),
        end: end - from,
        text: start >= from ? text : "",
      }));
    if (edits.length > 0) setText(run, applyEdits(own, edits));
    from += own.length;
  }
}

export function fillMarkers(root: Element, text: string): void {
  const fill = (value: string | null) => (value ?? "").split(MARKER).join(text);
  for (const picture of all(root, "docPr")) {
    for (const attribute of [...picture.attributes]) picture.setAttribute(attribute.name, fill(attribute.value));
  }
  for (const copy of all(root, "cNvPr")) {
    for (const { name, value } of [...copy.attributes]) copy.setAttribute(name, value.replaceAll(MARKER, ""));
  }
  for (const property of root.localName === "coreProperties" ? childElements(root) : all(root, "delText")) {
    if (property.textContent?.includes(MARKER)) property.textContent = fill(property.textContent);
  }
  for (const paragraph of all(root, "p")) {
    const runs = all(paragraph, "t").filter((run) => paragraphOf(run) === paragraph);
    fillRuns(runs, text);
  }
}
