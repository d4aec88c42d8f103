import { someOf } from "../../text/quote.js";

const ENTRY = /(^|_)(root|main|triage|supervisor|orchestrator|coordinator)/i;

/** The agent that a user talks to: the one whose name says so, or else the last, which can be built from the others. */
export function pickEntry<Candidate extends { name: string }>(all: readonly Candidate[]): Candidate | undefined {
  return all.find(({ name }) => ENTRY.test(name)) ?? all.at(-1);
}

export function entrySentence(picked: { name: string }, all: readonly { name: string }[]): string {
  const others = all.filter((one) => one !== picked).map(({ name }) => name);
  return others.length
    ? `Guessed that users talk to ${picked.name}, and not to ${someOf(others)}.`
    : `The agent is ${picked.name}.`;
}
