import type { Dice } from "../../src/discover/hunt/dice.js";
import type { Search } from "../../src/discover/hunt/search.js";
import { GENES, type Space } from "../../src/discover/hunt/space.js";

/** Draws every part of a candidate as the hunt's mutations do, and learns nothing. No candidate is tried twice. */
export function randomSearch(space: Space, dice: Dice): Search {
  // A forged marker brings the delimiter transform with it, so it is drawn only for chains that have that.
  const draw = () =>
    GENES.reduce(
      (candidate, gene) =>
        gene === "delimiters" && !candidate.chain.includes("delimiter")
          ? candidate
          : space.mutate(candidate, gene, dice),
      dice.pick(space.origins),
    );
  return { propose: () => [draw()], parent: draw, taken() {}, learn() {} };
}
