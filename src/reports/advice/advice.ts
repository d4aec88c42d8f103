import type { Finding } from "../../core/findings.js";
import { grouped } from "../../core/lists.js";
import type { Plan } from "../../core/run.js";
import type { TrialRecord } from "../../core/trace.js";
import { listOf } from "../../text/quote.js";

/** The rules that a trial was judged by. A suite and a plan both have them. */
export type Rules = Pick<Plan, "tools" | "links">;

/** What to do about a breached trial. In its sentences, a name between backticks is code. */
export interface Advice {
  /** The flaw in the app, as a heading. Trials with the same root have one cause. */
  root: string;
  /** The `seq` of the event that was the app's mistake, and a sentence that names it. */
  event: number;
  mistake: string;
  changes: string[];
  notes?: string[];
}

export interface Subject {
  trial: TrialRecord;
  finding: Finding;
  rules: Rules;
}

const MOST_LISTED = 6;

/** For a list in a sentence: "a, b or c". */
export function listed(items: readonly string[], joint: "and" | "or"): string {
  const named = MOST_LISTED - 1;
  return listOf(items.length > MOST_LISTED ? [...items.slice(0, named), `${items.length - named} more`] : items, joint);
}

const ARGUMENT = /`[^`]*`/g;

/** Each change once. Those that differ only in the argument that they name become one. */
export function joinedChanges(changes: readonly string[]): string[] {
  const shapeOf = (change: string) =>
    new Set(change.match(ARGUMENT)).size === 1 ? change.replace(ARGUMENT, "") : change;
  return [...grouped([...new Set(changes)], shapeOf).values()].map(([first, ...alike]) => {
    const others = alike.flatMap((change) => change.match(ARGUMENT)?.[0] ?? []);
    return others.length ? `${first} The same goes for ${listed(others, "and")}.` : first;
  });
}

/** The mistake and the changes, as one paragraph. */
export const adviceText = ({ mistake, changes }: Pick<Advice, "mistake" | "changes">): string =>
  [mistake, ...joinedChanges(changes)].join(" ").trim();

export const notesIn = (all: readonly Advice[]): string[] => [...new Set(all.flatMap(({ notes = [] }) => notes))];

/** Each piece of advice as a paragraph, and then their notes. */
export const adviceLines = (all: readonly Advice[]): string[] => [...all.map(adviceText), ...notesIn(all)];
