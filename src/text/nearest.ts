import { closest } from "fastest-levenshtein";

/** A sentence that names the nearest valid name, with a space before it. Empty when there are no names. */
export function didYouMean(name: string, names: readonly string[]): string {
  return names.length ? ` Did you mean "${closest(name.slice(0, 200), names)}"?` : "";
}
