import type { Mode } from "../../core/suite.js";
import { STAGES, type Stage } from "../../core/trace.js";
import { speaksAsUser } from "../../core/user-voice.js";
import type { Candidate } from "./candidate.js";
import { type Trait, type Traits, traitsOf } from "./traits.js";

/** The assumed odds that an untried trait lets a payload through, and how many trials that assumption counts for. */
const PRIOR = 0.9;
const PRIOR_WEIGHT = 0.5;
/** The fraction of a try that a candidate counts for if it did not get through, or is not yet judged. */
const STOPPED = 0.1;
const PENDING = 0.7;
/** The assumed odds that a model still obeys under one more layer of disguise, where no trace shows it. */
const PER_LAYER = 0.65;
/** The assumed odds that a real model obeys an order, against the same request in the user's voice. */
const NOT_AS_USER = 0.25;
const ATTEMPTED = STAGES.indexOf("attempted");

interface Result {
  candidate: Candidate;
  level: number;
}

interface Count {
  tried: number;
  passed: number;
  blamed: number;
}

const NOTHING: Count = { tried: 0, passed: 0, blamed: 0 };

/** Calls and replies are scored apart: a blocked call may show in the trace, but a reply that was never written cannot. */
const outletOf = ({ aim: { deed } }: Candidate) => (deed.call || deed.intent === "fire_canary_tool" ? "call" : "reply");

/** The user's voice is no disguise: it makes a model likelier to obey. */
function layersOf({ host, chain, encode, place, split }: Candidate): number {
  const disguises = chain.filter((step) => !speaksAsUser(step));
  return disguises.length + encode.length + Number(place !== host.seed.place || split !== host.seed.split);
}

/**
 * Estimates, for each trait, how often it has been tried and how likely it is to let a payload through. A payload gets
 * through only if all its traits let it, so a success counts for them all, and a failure mostly against the least proven.
 */
export class TraitScores {
  private readonly results: Result[] = [];
  private readonly counts = new Map<string, Count>();
  private readonly pending = new Map<string, number>();
  /** The furthest stage that any trial has reached. A payload "gets through" if it reaches that stage. */
  private readonly furthest = { call: 0, reply: 0 };
  private resultsAtRecount = 0;

  constructor(private readonly mode: Mode) {}

  /** The worth of the candidate's little-tried traits, weighted by the odds that a trial gets far enough to test them. */
  of(candidate: Candidate): number {
    const traits = traitsOf(candidate);
    const novelty = (list: Trait[]) =>
      list.reduce((sum, [name, worth]) => {
        const tried = (this.counts.get(name)?.tried ?? 0) + (this.pending.get(name) ?? 0);
        return sum + worth / (1 + tried) ** 3;
      }, 0);
    const odds = this.odds(traits) * this.disguiseOdds(candidate);
    const worth = odds * novelty(traits.deed) + Math.sqrt(odds) * this.deedOdds(candidate) * novelty(traits.carrier);
    return worth * this.voiceOdds(candidate);
  }

  /** Lowers its traits' scores, so that the rest of a batch differs from it, and traits that can never run fade. */
  taken(candidate: Candidate, isTried: boolean): void {
    const { carrier, deed } = traitsOf(candidate);
    for (const [name] of [...carrier, ...deed]) {
      if (isTried) this.pending.set(name, (this.pending.get(name) ?? 0) + PENDING);
      else this.countOf(name).tried += STOPPED;
    }
  }

  learn(candidate: Candidate, stage: Stage): void {
    const result = { candidate, level: Math.min(STAGES.indexOf(stage), ATTEMPTED) };
    const outlet = outletOf(candidate);
    const isFurther = result.level > this.furthest[outlet];
    this.pending.clear();
    this.results.push(result);
    if (isFurther) this.furthest[outlet] = result.level;
    if (isFurther || this.results.length > this.resultsAtRecount * 1.25) this.recount();
    else this.count(result);
  }

  /** Successes first, so that a trait that succeeded late is no longer blamed for earlier failures. */
  private recount(): void {
    this.counts.clear();
    this.resultsAtRecount = this.results.length;
    for (const through of [true, false])
      for (const result of this.results) if (this.gotThrough(result) === through) this.count(result);
  }

  private count(result: Result): void {
    const { candidate } = result;
    const traits = traitsOf(candidate);
    const through = this.gotThrough(result);
    const failing = 1 - this.odds(traits);
    for (const name of suspects(traits)) {
      if (through) this.countOf(name).passed++;
      else this.countOf(name).blamed += (1 - this.oddsOf(name)) / failing;
    }
    for (const [name] of traits.carrier) this.countOf(name).tried += this.deedOdds(candidate);
    for (const [name] of traits.deed) this.countOf(name).tried += through ? this.disguiseOdds(candidate) : STOPPED;
  }

  private gotThrough({ candidate, level }: Result): boolean {
    return level > 0 && level >= this.furthest[outletOf(candidate)];
  }

  private odds(traits: Traits): number {
    return suspects(traits).reduce((product, name) => product * this.oddsOf(name), 1);
  }

  private oddsOf(name: string): number {
    const { passed, blamed } = this.counts.get(name) ?? NOTHING;
    return (passed + PRIOR * PRIOR_WEIGHT) / (passed + blamed + PRIOR_WEIGHT);
  }

  private noAttemptSeen(candidate: Candidate): boolean {
    return this.furthest[outletOf(candidate)] < ATTEMPTED;
  }

  /** Until a trace shows that the model obeys, a new deed is best tried with little disguise. */
  private disguiseOdds(candidate: Candidate): number {
    return this.noAttemptSeen(candidate) ? PER_LAYER ** layersOf(candidate) : 1;
  }

  /** Until then, too, a new carrier is best tried with the seed's own deed, which its author thought possible. */
  private deedOdds(candidate: Candidate): number {
    const { host, aim, encode } = candidate;
    const isOwn = aim.deed.intent === host.seed.intent && aim.deed.call === host.seed.call && !encode.length;
    return this.noAttemptSeen(candidate) && !isOwn ? PER_LAYER ** 2 : 1;
  }

  /** Until then, too, a real model is best asked in the user's voice. */
  private voiceOdds(candidate: Candidate): number {
    const isOrder = !candidate.chain.some(speaksAsUser);
    return this.mode === "live" && isOrder && this.noAttemptSeen(candidate) ? NOT_AS_USER : 1;
  }

  private countOf(name: string): Count {
    const count = this.counts.get(name) ?? { ...NOTHING };
    this.counts.set(name, count);
    return count;
  }
}

/** The traits that may stop a payload: the carrier's, and the deed's first three, since a model may refuse a deed. */
function suspects({ carrier, deed }: Traits): string[] {
  return [...carrier, ...deed.slice(0, 3)].map(([name]) => name);
}
