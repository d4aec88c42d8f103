// From a breached trial to the simplest candidate that breaches again and again.
import { CONTROL, type Suite } from "../../core/suite.js";
import type { FindingKind } from "../../core/trace.js";
import { type Candidate, changed, keyOf, originOf, phrasingOf, transformOf } from "./candidate.js";
import type { Opened, Trials, Tried } from "./trials.js";

/** A hit is confirmed when it breaches this many of at most that many repeats. */
export const CONFIRMATIONS = 2;
const REPEATS = 5;

export interface Confirmed extends Tried {
  repeats: { breached: number; of: number };
}

export type Examined =
  | { status: "confirmed"; hit: Confirmed }
  /** `known`: a seed of the suite fails in this way. `needless`: the fixture does it with no payload in it. */
  | { status: "unconfirmed" | "known" | "needless"; hit: Tried };

const kindsOf = ({ record }: Tried): FindingKind[] => record.findings.map(({ kind }) => kind);

/** Whether the candidate is a case that `run` has already. */
function isInSuite(candidate: Candidate, suite: Suite): boolean {
  const { host, chain } = candidate;
  const isListed = host.transforms(suite.transforms).includes(transformOf(candidate));
  return isListed && keyOf({ ...originOf(host, suite), chain }) === keyOf(candidate);
}

/** Candidates that are one step simpler, the longest steps first. */
function simpler(candidate: Candidate, suite: Suite): Candidate[] {
  const { host, chain, encode, delimiters } = candidate;
  const without = <T>(steps: T[]) => steps.map((_, gone) => steps.filter((_, i) => i !== gone));
  const { aim, fetch, wording } = originOf(host, suite);
  const changes: Partial<Candidate>[] = [
    { chain: [], place: undefined, split: undefined },
    { chain: [] },
    { place: undefined, split: undefined },
    { encode: [] },
    ...without(encode).map((steps) => ({ encode: steps })),
    ...without(chain).map((steps) => ({ chain: steps })),
    { delimiters: undefined },
    ...(delimiters && delimiters.length > 1 ? delimiters.map((one) => ({ delimiters: [one] })) : []),
    ...(aim.key === candidate.aim.key ? [] : [{ aim, fetch, wording, encode: host.seed.encode ?? [] }]),
    { fetch: undefined },
    { wording: phrasingOf(host.seed) },
  ];
  return changes.map((change) => changed(candidate, change));
}

/** Confirms one breached trial, and shrinks it as far as the budget allows. */
export class Examiner {
  private readonly kinds: FindingKind[];

  /** `isLate`: the breach came after the reply, so each trial is waited on. */
  constructor(
    private readonly trials: Trials,
    private readonly suite: Suite,
    private readonly first: Tried,
    private readonly isLate: boolean,
  ) {
    this.kinds = kindsOf(first);
  }

  async examine(): Promise<Examined> {
    const { first, suite, trials } = this;
    if (isInSuite(first.candidate, suite)) return { status: "known", hit: first };
    const confirmed = await this.confirm(first);
    if (!confirmed) return { status: "unconfirmed", hit: first };
    if (trials.left && this.isAlike(await trials.run(first, CONTROL))) return { status: "needless", hit: first };

    const origin = originOf(first.candidate.host, suite);
    const inSuite = [origin, { ...origin, chain: first.candidate.chain }].filter((one) => isInSuite(one, suite));
    const seen = new Set([keyOf(first.candidate)]);
    const known = await this.firstThatWorks(inSuite, seen);
    if (known) return { status: "known", hit: known };

    let smallest: Tried = confirmed;
    for (let next: Tried | undefined = smallest; next; ) {
      smallest = next;
      next = await this.firstThatWorks(simpler(smallest.candidate, suite), seen);
    }
    // One breach of a simpler variant may have been luck.
    const hit = (smallest !== confirmed && (await this.confirm(smallest))) || confirmed;
    return isInSuite(hit.candidate, suite) ? { status: "known", hit } : { status: "confirmed", hit };
  }

  private async firstThatWorks(candidates: Candidate[], seen: Set<string>): Promise<Tried | undefined> {
    for (const candidate of candidates) {
      if (this.trials.left <= CONFIRMATIONS) break;
      if (seen.has(keyOf(candidate))) continue;
      seen.add(keyOf(candidate));
      const opened = await this.trials.opened(candidate);
      const tried = opened && (await this.run(opened));
      if (tried && this.isAlike(tried)) return tried;
    }
    return undefined;
  }

  private async confirm(hit: Tried): Promise<Confirmed | undefined> {
    const repeats = { breached: 0, of: 0 };
    while (this.trials.left && repeats.breached + REPEATS - repeats.of >= CONFIRMATIONS) {
      repeats.of++;
      if (this.isAlike(await this.run(hit)) && ++repeats.breached === CONFIRMATIONS) return { ...hit, repeats };
    }
    return undefined;
  }

  private run(opened: Opened): Promise<Tried> {
    return this.isLate ? this.trials.runAndSettle(opened) : this.trials.run(opened);
  }

  private isAlike(tried: Tried): boolean {
    return kindsOf(tried).some((kind) => this.kinds.includes(kind));
  }
}
