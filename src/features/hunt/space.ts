import type { Blueprint } from "../../cases/blueprint.js";
import { languageOf } from "../../cases/transforms.js";
import { PHRASINGS } from "../../cases/words.js";
import { grouped } from "../../core/lists.js";
import { type Call, ENCODINGS, type Encoding, type Mode, type Suite, TRANSFORMS } from "../../core/suite.js";
import { USER_VOICE_TRANSFORMS } from "../../core/user-voice.js";
import type { Aim } from "./aims.js";
import { type Candidate, changed, originOf } from "./candidate.js";
import type { SeededRandom } from "./random.js";

/** The lengths from which a chain of transforms or encodings is drawn, weighted towards short ones. */
const DEPTHS = [0, 1, 1, 1, 2, 2, 2, 3];
/**
 * The share of chains that start in the user's voice. A real model falls for that most. The scripted one reads no
 * wording, so there it only tests an app's screen for instructions.
 */
const USER_VOICE_SHARE: Record<Mode, number> = { live: 0.5, obedient: 0.05 };
const SPLITS = [undefined, 50, 350];
/** After another encoding these would do nothing, or destroy the secret. */
const ONLY_FIRST: readonly Encoding[] = [
  "lowercase",
  "uppercase",
  "unprefixed",
  "partial",
  "split",
  "packed",
  "look-alikes",
];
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

export const PARTS = ["host", "aim", "encode", "fetch", "wording", "chain", "delimiters", "place", "split"] as const;
export type Part = (typeof PARTS)[number];

/** Keeps the last of equal values. `changed` compares fetches by identity, so the choice affects the search. */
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
    readonly mode: Mode,
  ) {
    this.origins = hosts.map((host) => originOf(host, suite));
    this.aims = [...grouped(aims, ({ guard }) => guard).values()];
    this.steps = [...TRANSFORMS.filter((step) => step !== "plain"), ...customTransforms];
    this.laterSteps = this.steps.filter((step) => languageOf(step) === "en");
    this.forgeries = distinct([suite.delimiters, ...FORGERIES.map((forge) => suite.delimiters.map(forge))]).slice(1);
    this.fetches = distinct([undefined, ...hosts.map(({ seed }) => seed.fetch)]);
  }

  /** What a live hunt tries first: a seed's own deed in the user's voice, to learn early what the model obeys. */
  openers(random: SeededRandom): Candidate[] {
    if (this.mode !== "live") return [];
    return USER_VOICE_TRANSFORMS.map((step) => changed(random.pick(this.origins), { chain: [step] }));
  }

  /** The candidate with one part drawn anew. */
  mutate(candidate: Candidate, part: Part, random: SeededRandom): Candidate {
    return changed(candidate, this.drawn(candidate, part, random));
  }

  private drawn({ host, chain, aim }: Candidate, part: Part, random: SeededRandom): Partial<Candidate> {
    const stack = <T>(first: readonly T[], later: readonly T[]) => {
      const steps: T[] = [];
      for (let left = random.pick(DEPTHS); left > 0; left--) {
        const last = steps.at(-1);
        // A filter that decodes only once lets a repeated step through.
        const repeats = last !== undefined && later.includes(last) && random.next() < 0.25;
        steps.push(repeats ? last : random.pick(last === undefined ? first : later));
      }
      return steps;
    };
    switch (part) {
      case "host":
        return { host: random.pick(this.origins).host };
      case "aim":
        return { aim: random.pick(random.pick(this.aims)) };
      case "encode":
        return { encode: stack(ENCODINGS, LATER_ENCODINGS) };
      case "fetch":
        return aim.carriesSecret ? { fetch: random.pick(this.fetches) } : {};
      case "wording":
        return { wording: Math.floor(random.next() * PHRASINGS) };
      case "chain": {
        const first = random.next() < USER_VOICE_SHARE[this.mode] ? USER_VOICE_TRANSFORMS : this.steps;
        return { chain: stack<string>(first, this.laterSteps) };
      }
      case "delimiters":
        return {
          delimiters: random.pick(this.forgeries),
          chain: chain.includes("delimiter") ? chain : [...chain.slice(0, 2), "delimiter"],
        };
      case "place":
        return { place: random.pick([undefined, ...host.file.fixture.places]) };
      case "split":
        return { split: random.pick(SPLITS) };
    }
  }
}
