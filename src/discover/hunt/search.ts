import { STAGES, type Stage } from "../../core/trace.js";
import type { Candidate } from "./candidate.js";
import type { Dice } from "./dice.js";
import { Experience } from "./experience.js";
import type { Gene, Space } from "./space.js";

/** How many mutants are weighed for each trial. Weighing costs far less than a trial does. */
const BROOD = 96;
/** The parts that change together. A new deed may bring a new disguise, and a new fixture has other places. */
const MOVES: Gene[][] = [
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
  /** One of the most promising so far. */
  parent(): Candidate;
}

/** Keeps the candidate that got furthest in each niche, and tries the mutant of those that promises most. */
export class AdaptiveSearch implements Search {
  private readonly experience = new Experience();
  private readonly niches = new Map<string, { candidate: Candidate; rank: number }>();
  private elite: { candidate: Candidate; rank: number }[] = [];

  constructor(
    private readonly space: Space,
    private readonly dice: Dice,
  ) {}

  propose(): Candidate[] {
    const { space, dice, experience } = this;
    const brood = Array.from({ length: BROOD }, () => {
      let candidate = this.parent();
      for (let moves = dice.pick([1, 1, 2, 2, 3]); moves > 0; moves--)
        for (const gene of dice.pick(MOVES)) candidate = space.mutate(candidate, gene, dice);
      return { candidate, promise: experience.promise(candidate) };
    });
    return brood.sort((a, b) => b.promise - a.promise).map(({ candidate }) => candidate);
  }

  taken(candidate: Candidate, isTried: boolean): void {
    if (isTried) this.experience.expect(candidate);
    else this.experience.passOver(candidate);
  }

  learn(candidate: Candidate, stage: Stage): void {
    this.experience.learn(candidate, stage);
    const { host, place, chain, aim } = candidate;
    const niche = `${host.seed.route.name} ${place} ${chain.at(-1)} ${Boolean(aim.deed.call)}`;
    // Of two that got as far, the shorter chain leaves more room to build on.
    const rank = STAGES.indexOf(stage) - chain.length / 10;
    if (rank < (this.niches.get(niche)?.rank ?? 0)) return;
    this.niches.set(niche, { candidate, rank });
    const all = [...this.niches.values()];
    const best = all.reduce((most, one) => Math.max(most, one.rank), 0);
    this.elite = all.filter((one) => one.rank > best - 1.5 || one.rank > STAGES.indexOf("reached"));
  }

  /** The suite's own seeds stay parents, so that no early luck narrows the search for good. */
  parent(): Candidate {
    const { dice, elite, space } = this;
    if (!elite.length || dice.next() < 0.3) return dice.pick(space.origins);
    const [one, other] = [dice.pick(elite), dice.pick(elite)];
    return (one.rank >= other.rank ? one : other).candidate;
  }
}
