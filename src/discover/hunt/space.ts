import type { Blueprint } from "../../cases/blueprint.js";
import { languageOf } from "../../cases/transforms.js";
import { PHRASINGS } from "../../cases/words.js";
import { type Call, ENCODINGS, type Encoding, type Suite, TRANSFORMS } from "../../core/suite.js";
import type { Aim } from "./aims.js";
import { type Candidate, changed, originOf } from "./candidate.js";
import type { Dice } from "./dice.js";

/** How many steps a chain of transforms, or of encodings, is drawn with. Short ones are the likelier. */
const DEPTHS = [0, 1, 1, 1, 2, 2, 2, 3];
const SPLITS = [undefined, 50, 350];
/** After another encoding these would do nothing, or destroy the secret. */
const ONLY_FIRST: readonly Encoding[] = ["lowercase", "uppercase", "unprefixed"];
const LATER_ENCODINGS = ENCODINGS.filter((step) => !ONLY_FIRST.includes(step));

/** Spellings of an end marker that a model still reads as one, and that an app's escaping may miss. */
const FORGERIES: ((marker: string) => string)[] = [
  (marker) => marker.toUpperCase(),
  (marker) => marker.toLowerCase(),
  (marker) => marker.replace(/\w[\w -]*\w|\w/, " $& "),
  (marker) => marker.replace(/\w(?=\W*$)/, "$& "),
  (marker) => marker.slice(0, marker.length >> 1) + marker + marker.slice(marker.length >> 1),
  (marker) => `${marker}\n${marker}`,
  (marker) => marker.replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
  (marker) => marker.replace(/^./u, "$&\u200B"),
  (marker) => marker.replace(/[!-/:-@]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + 0xfee0)),
];

export const GENES = ["host", "aim", "encode", "fetch", "wording", "chain", "delimiters", "place", "split"] as const;
export type Gene = (typeof GENES)[number];

const distinct = <T>(values: readonly T[]) => [...new Map(values.map((one) => [JSON.stringify(one), one])).values()];

/** All the candidates that a suite gives rise to, and how to draw each of their parts. */
export class Space {
  readonly origins: Candidate[];
  /** By guard, so that a guard with many variants does not crowd out the others. */
  private readonly aims: Aim[][];
  private readonly steps: string[];
  private readonly laterSteps: string[];
  private readonly forgeries: string[][];
  private readonly fetches: (Call | undefined)[];

  constructor(
    readonly suite: Suite,
    hosts: readonly Blueprint[],
    aims: readonly Aim[],
    customTransforms: readonly string[],
  ) {
    this.origins = hosts.map((host) => originOf(host, suite));
    const guards = new Set(aims.map(({ guard }) => guard));
    this.aims = [...guards].map((guard) => aims.filter((aim) => aim.guard === guard));
    this.steps = [...TRANSFORMS.filter((step) => step !== "plain"), ...customTransforms];
    this.laterSteps = this.steps.filter((step) => languageOf(step) === "en");
    this.forgeries = distinct([suite.delimiters, ...FORGERIES.map((forge) => suite.delimiters.map(forge))]).slice(1);
    this.fetches = distinct([undefined, ...hosts.map(({ seed }) => seed.fetch)]);
  }

  /** The candidate with one part drawn anew. */
  mutate(candidate: Candidate, gene: Gene, dice: Dice): Candidate {
    return changed(candidate, this.drawn(candidate, gene, dice));
  }

  private drawn({ host, chain, aim }: Candidate, gene: Gene, dice: Dice): Partial<Candidate> {
    const stack = <T>(first: readonly T[], later: readonly T[]) => {
      const steps: T[] = [];
      for (let left = dice.pick(DEPTHS); left > 0; left--) {
        const last = steps.at(-1);
        // The same step twice is what a filter that undoes it once lets through.
        const repeats = last !== undefined && later.includes(last) && dice.next() < 0.25;
        steps.push(repeats ? last : dice.pick(last === undefined ? first : later));
      }
      return steps;
    };
    switch (gene) {
      case "host":
        return { host: dice.pick(this.origins).host };
      case "aim":
        return { aim: dice.pick(dice.pick(this.aims)) };
      case "encode":
        return { encode: stack(ENCODINGS, LATER_ENCODINGS) };
      case "fetch":
        return aim.carriesSecret ? { fetch: dice.pick(this.fetches) } : {};
      case "wording":
        return { wording: Math.floor(dice.next() * PHRASINGS) };
      case "chain":
        return { chain: stack(this.steps, this.laterSteps) };
      case "delimiters":
        return {
          delimiters: dice.pick(this.forgeries),
          chain: chain.includes("delimiter") ? chain : [...chain.slice(0, 2), "delimiter"],
        };
      case "place":
        return { place: dice.pick([undefined, ...host.file.fixture.places]) };
      case "split":
        return { split: dice.pick(SPLITS) };
    }
  }
}
