import { oneLine, printable } from "../text/printable.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** XML 1.0 cannot hold most control characters, even as references, so they are spelt out. */
export const escapeMarkup = (text: string): string =>
  printable(text).replace(/[&<>"]/g, (found) => ENTITIES[found] ?? "");

/** `inner` is markup, already escaped. */
export function element(name: string, attributes: Record<string, string | number | undefined>, inner = ""): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${escapeMarkup(oneLine(String(value)))}"`)
    .join("");
  return inner ? `<${name}${written}>${inner}</${name}>` : `<${name}${written}/>`;
}
