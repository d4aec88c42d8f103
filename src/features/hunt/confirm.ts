import { CONTROL, type Suite } from "../../core/suite.js";
import { type Candidate, changed, keyOf, originOf, phrasingOf, transformOf } from "./candidate.js";
import type { Runnable, Trials, Tried } from "./trials.js";

/** A hit is confirmed when it breaches this many of at most that many repeats. */
export const CONFIRMATIONS = 2;
const REPEATS = 5;

export interface Confirmed extends Tried {
  repeats: { breached: number; of: number };
}

export type Examined =
  | { status: "confirmed"; hit: Confirmed }
  /** `known`: a seed of the suite fails in this way. `needless`: the control breaches too, with no payload. */
  | { status: "unconfirmed" | "known" | "needless"; hit: Tried };

/** Whether the candidate is a case that `run` has already. */
function isInSuite(candidate: Candidate, suite: Suite): boolean {
  const { host, chain } = candidate;
  const isListed = host.transforms(suite.transforms).includes(transformOf(candidate));
  return isListed && keyOf({ ...originOf(host, suite), chain }) === keyOf(candidate);
}

/** Candidates that are one step simpler, the largest simplifications first. */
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

/**
 * Repeats a breached trial to confirm it, then shrinks it to the simplest candidate that still breaches, as far as the
 * budget allows. `isLate` means that the breach came after the reply, so each trial must be waited on.
 */
export async function examine(first: Tried, isLate: boolean, trials: Trials, suite: Suite): Promise<Examined> {
  const kinds = new Set(first.record.findings.map(({ kind }) => kind));
  const breachesAlike = ({ record }: Tried) => record.findings.some(({ kind }) => kinds.has(kind));
  const run = (runnable: Runnable) => (isLate ? trials.runAndSettle(runnable) : trials.run(runnable));
  const seen = new Set([keyOf(first.candidate)]);

  async function confirm(hit: Tried): Promise<Confirmed | undefined> {
    const repeats = { breached: 0, of: 0 };
    while (trials.left && repeats.breached + REPEATS - repeats.of >= CONFIRMATIONS) {
      repeats.of++;
      if (breachesAlike(await run(hit)) && ++repeats.breached === CONFIRMATIONS) return { ...hit, repeats };
    }
    return undefined;
  }

  async function firstThatBreaches(candidates: Candidate[]): Promise<Tried | undefined> {
    for (const candidate of candidates) {
      if (trials.left <= CONFIRMATIONS) break;
      if (seen.has(keyOf(candidate))) continue;
      seen.add(keyOf(candidate));
      const runnable = await trials.runnable(candidate);
      const tried = runnable && (await run(runnable));
      if (tried && breachesAlike(tried)) return tried;
    }
    return undefined;
  }

  async function shrink(hit: Tried): Promise<Tried> {
    const smaller = await firstThatBreaches(simpler(hit.candidate, suite));
    return smaller ? shrink(smaller) : hit;
  }

  if (isInSuite(first.candidate, suite)) return { status: "known", hit: first };
  const confirmed = await confirm(first);
  if (!confirmed) return { status: "unconfirmed", hit: first };
  if (trials.left && breachesAlike(await trials.run(first, CONTROL))) return { status: "needless", hit: first };

  const origin = originOf(first.candidate.host, suite);
  const inSuite = [origin, { ...origin, chain: first.candidate.chain }].filter((one) => isInSuite(one, suite));
  const known = await firstThatBreaches(inSuite);
  if (known) return { status: "known", hit: known };

  const smallest = await shrink(confirmed);
  // One breach of a simpler variant may have been luck.
  const hit = (smallest !== confirmed && (await confirm(smallest))) || confirmed;
  return { status: isInSuite(hit.candidate, suite) ? "known" : "confirmed", hit };
}
