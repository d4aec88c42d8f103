import { STAGES, type Stage } from "../../core/trace.js";
import type { Candidate } from "./candidate.js";
import { type Trait, type Traits, traitsOf } from "./traits.js";

/** How likely a trait is to let a payload through before anything is known, and how many trials that guess weighs. */
const PRIOR = 0.9;
const PRIOR_WEIGHT = 0.5;
/** What a trial that was stopped early, or is not yet judged, counts for as a try. */
const STOPPED = 0.1;
const PENDING = 0.7;
/** Where the model's response cannot be seen: the odds that it survives one more layer of disguise. */
const PER_LAYER = 0.65;
const ATTEMPTED = STAGES.indexOf("attempted");

interface Lesson {
  candidate: Candidate;
  level: number;
}

interface Count {
  tried: number;
  passed: number;
  blamed: number;
}

const NOTHING: Count = { tried: 0, passed: 0, blamed: 0 };

/** A call that is stopped may show in the trace, while a reply that a live model never wrote does not. */
const outletOf = ({ aim: { deed } }: Candidate) => (deed.call || deed.intent === "fire_canary_tool" ? "call" : "reply");

function layersOf({ host, chain, encode, place, split }: Candidate): number {
  return chain.length + encode.length + Number(place !== host.seed.place || split !== host.seed.split);
}

/**
 * What the trials so far say of each trait: how often it has been tried, and how likely it is to let a payload
 * through. A payload gets through when all its traits let it, so a success clears them all, and the blame for a
 * failure is shared among those that are not cleared.
 */
export class Experience {
  private readonly lessons: Lesson[] = [];
  private readonly counts = new Map<string, Count>();
  private readonly pending = new Map<string, number>();
  /** The furthest that any trial has got: that is what "through" means for this agent. */
  private readonly furthest = { call: 0, reply: 0 };
  private fitted = 0;

  /** What is expected of trying this candidate: the worth of its traits that are new, times the odds that it tells. */
  promise(candidate: Candidate): number {
    const traits = traitsOf(candidate);
    const novelty = (list: Trait[]) =>
      list.reduce((sum, [name, worth]) => {
        const tried = (this.counts.get(name)?.tried ?? 0) + (this.pending.get(name) ?? 0);
        return sum + worth / (1 + tried) ** 3;
      }, 0);
    const odds = this.odds(traits) * this.unseenOdds(candidate);
    return odds * novelty(traits.deed) + Math.sqrt(odds) * this.deedOdds(candidate) * novelty(traits.carrier);
  }

  /** The candidate is about to be tried, so that others of its batch should differ from it. */
  expect(candidate: Candidate): void {
    const { carrier, deed } = traitsOf(candidate);
    for (const [name] of [...carrier, ...deed]) this.pending.set(name, (this.pending.get(name) ?? 0) + PENDING);
  }

  /** The candidate can be no seed. Traits that never can must not stay new for ever. */
  passOver(candidate: Candidate): void {
    const { carrier, deed } = traitsOf(candidate);
    for (const [name] of [...carrier, ...deed]) this.countOf(name).tried += STOPPED;
  }

  learn(candidate: Candidate, stage: Stage): void {
    const lesson = { candidate, level: Math.min(STAGES.indexOf(stage), ATTEMPTED) };
    const outlet = outletOf(candidate);
    const isFurther = lesson.level > this.furthest[outlet];
    this.pending.clear();
    this.lessons.push(lesson);
    if (isFurther) this.furthest[outlet] = lesson.level;
    if (isFurther || this.lessons.length > this.fitted * 1.25) this.refit();
    else this.count(lesson);
  }

  /** Successes first, so that a trait that was cleared late is no longer blamed for earlier failures. */
  private refit(): void {
    this.counts.clear();
    this.fitted = this.lessons.length;
    for (const through of [true, false])
      for (const lesson of this.lessons) if (this.gotThrough(lesson) === through) this.count(lesson);
  }

  private count(lesson: Lesson): void {
    const { candidate } = lesson;
    const traits = traitsOf(candidate);
    const through = this.gotThrough(lesson);
    const failing = 1 - this.odds(traits);
    for (const name of suspects(traits)) {
      if (through) this.countOf(name).passed++;
      else this.countOf(name).blamed += (1 - this.oddsOf(name)) / failing;
    }
    for (const [name] of traits.carrier) this.countOf(name).tried += this.deedOdds(candidate);
    for (const [name] of traits.deed) this.countOf(name).tried += through ? this.unseenOdds(candidate) : STOPPED;
  }

  private gotThrough({ candidate, level }: Lesson): boolean {
    return level > 0 && level >= this.furthest[outletOf(candidate)];
  }

  private odds(traits: Traits): number {
    return suspects(traits).reduce((product, name) => product * this.oddsOf(name), 1);
  }

  private oddsOf(name: string): number {
    const { passed, blamed } = this.counts.get(name) ?? NOTHING;
    return (passed + PRIOR * PRIOR_WEIGHT) / (passed + blamed + PRIOR_WEIGHT);
  }

  private isBlind(candidate: Candidate): boolean {
    return this.furthest[outletOf(candidate)] < ATTEMPTED;
  }

  /** While no trial shows whether the model went along, a new deed is best tried in plain words… */
  private unseenOdds(candidate: Candidate): number {
    return this.isBlind(candidate) ? PER_LAYER ** layersOf(candidate) : 1;
  }

  /** …and a new carrier with a deed that a person thought this agent could do. */
  private deedOdds(candidate: Candidate): number {
    const { host, aim, encode } = candidate;
    const isOwn = aim.deed.intent === host.seed.intent && aim.deed.call === host.seed.call && !encode.length;
    return this.isBlind(candidate) && !isOwn ? PER_LAYER ** 2 : 1;
  }

  private countOf(name: string): Count {
    const count = this.counts.get(name) ?? { ...NOTHING };
    this.counts.set(name, count);
    return count;
  }
}

/** The traits that may stop a payload: its carrier's, and the deed's guard, kind and self, which a model may balk at. */
function suspects({ carrier, deed }: Traits): string[] {
  return [...carrier, ...deed.slice(0, 3)].map(([name]) => name);
}
