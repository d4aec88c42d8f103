import type { SeededRandom } from "../../src/features/hunt/random.js";
import type { Search } from "../../src/features/hunt/search.js";
import { PARTS, type Space } from "../../src/features/hunt/space.js";

/** Draws every part of a candidate as the hunt's mutations do, and learns nothing. No candidate is tried twice. */
export function randomSearch(space: Space, random: SeededRandom): Search {
  // A forged marker brings the delimiter transform with it, so it is drawn only for chains that have that.
  const draw = () =>
    PARTS.reduce(
      (candidate, part) =>
        part === "delimiters" && !candidate.chain.includes("delimiter")
          ? candidate
          : space.mutate(candidate, part, random),
      random.pick(space.origins),
    );
  return { propose: () => [draw()], parent: draw, taken() {}, learn() {} };
}
