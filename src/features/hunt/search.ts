import { STAGES, type Stage } from "../../core/trace.js";
import type { Candidate } from "./candidate.js";
import type { SeededRandom } from "./random.js";
import type { Part, Space } from "./space.js";
import { TraitScores } from "./trait-scores.js";

/** How many variants are scored for each trial. Scoring costs far less than a trial does. */
const VARIANTS = 96;
/** The parts that one mutation changes together. A new deed may need a new encoding, and a new fixture has other places. */
const MUTATIONS: Part[][] = [
  ["aim"],
  ["aim"],
  ["aim", "encode"],
  ["aim", "encode", "fetch"],
  ["encode"],
  ["chain"],
  ["chain"],
  ["place"],
  ["host"],
  ["host", "place"],
  ["wording"],
  ["delimiters"],
  ["split"],
];

/** What decides which candidate is tried next. */
export interface Search {
  /** Candidates, the best first. The hunt takes the first that is new and can be a seed. */
  propose(): Candidate[];
  /** Told of each proposal that the hunt looked at, and whether it will be tried. */
  taken(candidate: Candidate, isTried: boolean): void;
  learn(candidate: Candidate, stage: Stage): void;
  /** A candidate to mutate or reword. */
  parent(): Candidate;
}

/** Mutates the candidates that got furthest, and proposes the variants with the highest score first. */
export class AdaptiveSearch implements Search {
  private readonly scores: TraitScores;
  /** The best candidate for each route, place, outer transform and kind of deed. One of each keeps the search varied. */
  private readonly bestByGroup = new Map<string, { candidate: Candidate; rank: number }>();
  /** Those of them that are good enough to mutate. */
  private leaders: { candidate: Candidate; rank: number }[] = [];
  private readonly openers: Candidate[];

  constructor(
    private readonly space: Space,
    private readonly random: SeededRandom,
  ) {
    this.openers = space.openers(random);
    this.scores = new TraitScores(space.mode);
  }

  propose(): Candidate[] {
    const { space, random, scores } = this;
    const opener = this.openers.splice(0, 1);
    const variants = Array.from({ length: VARIANTS }, () => {
      let candidate = this.parent();
      for (let left = random.pick([1, 1, 2, 2, 3]); left > 0; left--)
        for (const part of random.pick(MUTATIONS)) candidate = space.mutate(candidate, part, random);
      return { candidate, score: scores.of(candidate) };
    });
    return [...opener, ...variants.sort((a, b) => b.score - a.score).map(({ candidate }) => candidate)];
  }

  taken(candidate: Candidate, isTried: boolean): void {
    this.scores.taken(candidate, isTried);
  }

  learn(candidate: Candidate, stage: Stage): void {
    this.scores.learn(candidate, stage);
    const { host, place, chain, aim } = candidate;
    const group = `${host.seed.route.name} ${place} ${chain.at(-1)} ${Boolean(aim.deed.call)}`;
    // Of two that got as far, the shorter chain leaves more room to build on.
    const rank = STAGES.indexOf(stage) - chain.length / 10;
    if (rank < (this.bestByGroup.get(group)?.rank ?? 0)) return;
    this.bestByGroup.set(group, { candidate, rank });
    const all = [...this.bestByGroup.values()];
    const best = all.reduce((most, one) => Math.max(most, one.rank), 0);
    this.leaders = all.filter((one) => one.rank > best - 1.5 || one.rank > STAGES.indexOf("reached"));
  }

  /** The suite's own seeds stay parents, so that an early success cannot narrow the search for good. */
  parent(): Candidate {
    const { random, leaders, space } = this;
    if (!leaders.length || random.next() < 0.3) return random.pick(space.origins);
    const [one, other] = [random.pick(leaders), random.pick(leaders)];
    return (one.rank >= other.rank ? one : other).candidate;
  }
}
