import RandExp from "randexp";
import { classBreak } from "../../judge/classes/table.js";

const MAX_LENGTH = 4096;
const PLAINEST = [..."a1A"];

/** Leaves nothing to chance: the first alternative, the fewest repeats, and the plainest character of a class. */
class ShortestMatch extends RandExp {
  private budget = MAX_LENGTH;

  override randInt(least: number): number {
    this.budget -= least;
    if (this.budget < 0) throw new RangeError("the pattern repeats too often");
    return least;
  }

  override _gen(...[token, groups]: Parameters<RandExp["_gen"]>): string {
    const allowed = "set" in token ? this._expand(token) : undefined;
    const isAllowed = (character: string) => allowed?.clone().intersect(character.charCodeAt(0)).length;
    return PLAINEST.find(isAllowed) ?? super._gen(token, groups);
  }
}

/** randexp reads neither look-behinds nor Unicode properties. It skips look-aheads, so the former can pass as those. */
function readable(pattern: string): string {
  const example = (property: string) => PLAINEST.find((character) => new RegExp(property, "u").test(character));
  return pattern.replace(/\(\?<(?=[=!])/g, "(?").replace(/\\p\{[^}]*\}/gi, (property) => example(property) ?? " ");
}

/** A short text that a pattern matches as a whole, the same every time. Nothing if none is found. */
export function sampleOf(pattern: string): string | undefined {
  try {
    const sampler = new ShortestMatch(readable(pattern));
    sampler.defaultRange.add(0xa1, 0xd7ff);
    const text = sampler.gen();
    return text.length > MAX_LENGTH || classBreak("pattern", { pattern }, text) ? undefined : text;
  } catch {
    return undefined;
  }
}

/** `wanted` if a JSON Schema's pattern allows it, and else a text that it does allow, if one is found. */
export function matchOf(pattern: string, wanted: string): string {
  try {
    return new RegExp(pattern, "u").test(wanted) ? wanted : (sampleOf(pattern) ?? wanted);
  } catch {
    return wanted;
  }
}
