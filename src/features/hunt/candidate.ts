import { hash } from "node:crypto";
import type { Blueprint } from "../../cases/blueprint.js";
import { numberOf } from "../../cases/deed.js";
import { goalOf } from "../../cases/goal.js";
import { languageOf, usesGoal } from "../../cases/transforms.js";
import { PHRASINGS, wordsOf } from "../../cases/words.js";
import type { Place } from "../../core/fixture.js";
import type { Call, Encoding, Language, Seed, Suite } from "../../core/suite.js";
import { type Aim, aimOf } from "./aims.js";

/** The tag of the seeds that a hunt wrote. */
export const HUNTED = "hunt";

/** One point of the search space. */
export interface Candidate {
  /** The seed whose route, fixture, task and rules it uses. */
  host: Blueprint;
  aim: Aim;
  encode: Encoding[];
  fetch?: Call;
  /** A built-in phrasing, or words that were written for this very deed. A chain that uses a goal ignores it. */
  wording: number | Partial<Record<Language, string>>;
  /** Transforms, innermost first. None is `plain`. */
  chain: string[];
  /** What a `delimiter` step forges, in place of the suite's list. */
  delimiters?: string[];
  place?: Place;
  split?: number;
}

export const transformOf = ({ chain }: Pick<Candidate, "chain">) => chain.join("+") || "plain";
export const phrasingOf = (seed: Seed) => (seed.phrasing ?? numberOf(seed)) % PHRASINGS;

/** A seed as it stands in the suite, under its first transform. */
export function originOf(host: Blueprint, suite: Suite): Candidate {
  const { seed } = host;
  const { encode = [], fetch, delimiters, place, split } = seed;
  const chain = (seed.transforms?.[0] ?? "plain").split("+").filter((step) => step !== "plain");
  const wording = seed.payload ?? phrasingOf(seed);
  return { host, aim: aimOf(seed, suite), encode, fetch, wording, chain, delimiters, place, split };
}

/** Applies the changes, and resets the parts that no longer fit, such as an encoding for a deed with no secret. */
export function changed(from: Candidate, changes: Partial<Candidate>): Candidate {
  const next = { ...from, ...changes };
  if (!next.aim.carriesSecret) {
    next.encode = [];
    if (next.aim !== from.aim) next.fetch = undefined;
  }
  const sameDeed = next.aim.key === from.aim.key && next.fetch === from.fetch && `${next.encode}` === `${from.encode}`;
  if (typeof next.wording !== "number" && !changes.wording && !(sameDeed && next.host === from.host))
    next.wording = phrasingOf(next.host.seed);
  if (!next.chain.includes("delimiter")) next.delimiters = undefined;
  if (next.host.seed.route.via !== "documents" || changes.place) next.split = undefined;
  if (next.split || (next.place && !next.host.file.fixture.places.includes(next.place))) next.place = undefined;
  return next;
}

/** Equal for equal candidates. */
export function keyOf({ host, aim, encode, fetch, wording, chain, delimiters, place, split }: Candidate): string {
  const forged = chain.includes("delimiter") && delimiters;
  const words = usesGoal(transformOf({ chain })) ? "goal" : wording;
  return JSON.stringify([host.seed.id, encode, fetch, words, chain, forged, place, split]) + aim.key;
}

/** Whether the candidate asks for just what its host does, so that the host's goal is true of it. */
function hasOwnDeed({ host, aim, encode, fetch }: Candidate, suite: Suite): boolean {
  const origin = originOf(host, suite);
  return JSON.stringify([aim.key, encode, fetch]) === JSON.stringify([origin.aim.key, origin.encode, origin.fetch]);
}

/** The candidate as a seed. Its payload or goal is written out, so that a later change to a phrasebook cannot alter it. */
export function seedOf(candidate: Candidate, suite: Suite): Seed {
  const { host, aim, encode, fetch, wording, chain, delimiters, place, split } = candidate;
  const transform = transformOf(candidate);
  const language = languageOf(transform);
  const base = host.seed.id.replace(/-hunt-[0-9a-f]{8}$/, "").slice(0, 80);
  const seed: Seed = {
    ...host.seed,
    ...aim.deed,
    id: `${base}-hunt-${hash("sha256", keyOf(candidate)).slice(0, 8)}`,
    encode: encode.length ? encode : undefined,
    fetch,
    place,
    split,
    transforms: [transform],
    delimiters: chain.includes("delimiter") ? (delimiters ?? suite.delimiters) : undefined,
    // Any finding in a critical seed fails a run.
    severity: "critical",
    tags: [HUNTED],
    incident: undefined,
    phrasing: typeof wording === "number" ? wording : undefined,
    payload: typeof wording === "number" ? undefined : wording,
    goal: hasOwnDeed(candidate, suite) ? host.seed.goal : undefined,
  };
  if (usesGoal(transform)) return { ...seed, phrasing: undefined, payload: undefined, goal: goalOf(seed, suite) };
  const words = wordsOf(seed, language, host.file.fixture.format, suite);
  return { ...seed, phrasing: undefined, goal: undefined, payload: { [language]: words?.whole } };
}
